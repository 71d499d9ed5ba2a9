import { cpSync } from "node:fs";
import { join } from "node:path";
import { build } from "vite";
import { ROOT } from "../scripts/shell.js";

const PAGES = join(import.meta.dirname, "pages");

export const CLI = join(ROOT, "dist/cli/okfhub.js");

/** Builds one side's page for production, and returns its folder. */
export async function buildSite(side) {
  const outDir = join(import.meta.dirname, "dist", side, "web");
  await build({
    configFile: false,
    root: PAGES,
    logLevel: "error",
    define: { global: "globalThis" },
    resolve: { alias: { "/side.js": join(PAGES, `${side}.js`) } },
    worker: { format: "es" },
    build: {
      outDir,
      emptyOutDir: true,
      target: "es2023",
      assetsInlineLimit: 0,
      modulePreload: { polyfill: false },
    },
  });
  return outDir;
}

/** The command line serves the folder `web` beside its own, so a copy of it here serves our driver's page. */
export function cliBeside(site) {
  cpSync(join(ROOT, "dist/cli"), join(site, "../cli"), { recursive: true });
  return join(site, "../cli/okfhub.js");
}
