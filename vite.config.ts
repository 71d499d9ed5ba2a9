import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { svelte } from "@sveltejs/vite-plugin-svelte";
import { VitePWA } from "vite-plugin-pwa";
import { defineConfig, type ViteUserConfig } from "vitest/config";

/** With it the service worker cannot take a proxy's login page for a file of the app. */
function withIntegrity<Entry extends { url: string }>(entry: Entry) {
  const bytes = readFileSync(join(import.meta.dirname, "dist/web", entry.url));
  return { ...entry, integrity: `sha256-${createHash("sha256").update(bytes).digest("base64")}` };
}

const app = (): ViteUserConfig => ({
  root: "web",
  publicDir: "../public",
  plugins: [
    svelte({ configFile: "../svelte.config.js" }),
    VitePWA({
      strategies: "injectManifest",
      srcDir: "../sw",
      filename: "sw.ts",
      injectRegister: false,
      manifest: false,
      injectManifest: {
        globPatterns: ["**/*"],
        maximumFileSizeToCacheInBytes: 8 * 1024 * 1024,
        rollupFormat: "iife",
        buildPlugins: { vite: [{ name: "quiet", config: () => ({ logLevel: "warn" }) }] },
        manifestTransforms: [(entries) => ({ manifest: entries.map(withIntegrity) })],
      },
    }),
  ],
  worker: {
    format: "es",
    rolldownOptions: {
      output: {
        codeSplitting: {
          groups: [
            // By itself it splits into hundreds of files, each of which the service worker would have to fetch.
            { name: "mermaid", test: /node_modules.@?mermaid/ },
            // A worker's imports load in rounds, so all that it starts with goes in one file.
            { name: "start", tags: ["$initial"] },
          ],
        },
      },
    },
  },
  build: {
    outDir: "../dist/web",
    emptyOutDir: true,
    target: "es2023",
    // The content security policy allows no `data:` scripts or fonts.
    assetsInlineLimit: 0,
    modulePreload: { polyfill: false },
    // Diagrams and the editor are large, and load only when needed.
    chunkSizeWarningLimit: 3000,
    rolldownOptions: { checks: { bundlerTimings: false } },
    reportCompressedSize: false,
  },
});

/** Every chunk lies directly in `dist/cli`, so the app is at `../web` from any of them. */
const commandLine = (): ViteUserConfig => ({
  publicDir: false,
  ssr: { noExternal: true, external: ["lmdb"] },
  build: {
    ssr: "cli/okfhub.ts",
    outDir: "dist/cli",
    target: "node20",
    reportCompressedSize: false,
    rolldownOptions: { output: { chunkFileNames: "[name]-[hash].js" } },
  },
});

const unitTests = (): ViteUserConfig => ({
  plugins: [svelte()],
  test: {
    include: ["**/*.test.ts"],
    setupFiles: ["core/testing/setup.ts"],
    maxWorkers: "100%",
    testTimeout: 60_000,
    hookTimeout: 60_000,
  },
});

export default defineConfig(({ mode }) => {
  if (mode === "test") return unitTests();
  return mode === "cli" ? commandLine() : app();
});
