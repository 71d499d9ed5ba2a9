// Runs a TypeScript program, which Node 20 cannot do by itself: node scripts/run.js <file.ts> [arguments]
import { mkdtemp, rm } from "node:fs/promises";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { build } from "vite";

const [entry] = process.argv.splice(2, 1);
// Inside node_modules, so that the bundle finds lmdb.
const outDir = await mkdtemp(join(import.meta.dirname, "../node_modules/.run-"));
try {
  await build({
    configFile: false,
    publicDir: false,
    logLevel: "warn",
    ssr: { noExternal: true, external: ["lmdb"] },
    build: {
      ssr: entry,
      outDir,
      rolldownOptions: { output: { entryFileNames: "main.mjs", codeSplitting: false } },
    },
  });
  await import(pathToFileURL(join(outDir, "main.mjs")).href);
} finally {
  await rm(outDir, { recursive: true });
}
