import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["**/*.test.ts"],
    setupFiles: ["core/testing/setup.ts"],
    testTimeout: 60_000,
  },
});
