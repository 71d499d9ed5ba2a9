import { mkdtemp, rm } from "node:fs/promises";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { build } from "vite";
import { ROOT } from "./shell.js";

/** Imports a TypeScript module, which Node 20 cannot do by itself. */
export async function importTypeScript(entry) {
  // Inside node_modules, so that the bundle finds lmdb.
  const outDir = await mkdtemp(join(ROOT, "node_modules/.run-"));
  const output = { entryFileNames: "main.mjs", codeSplitting: false };
  try {
    await build({
      configFile: false,
      publicDir: false,
      logLevel: "warn",
      ssr: { noExternal: true, external: ["lmdb"] },
      build: { ssr: entry, outDir, rolldownOptions: { output } },
    });
    return await import(pathToFileURL(join(outDir, output.entryFileNames)).href);
  } finally {
    await rm(outDir, { recursive: true });
  }
}
