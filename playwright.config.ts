import { defineConfig } from "@playwright/test";
import { findChromium, findFirefox } from "./scripts/programs.js";

const chromium = {
  name: "chromium",
  use: {
    launchOptions: {
      executablePath: findChromium(),
      args: [
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
        "--disable-quic",
        "--no-first-run",
      ],
    },
  },
};

/** Runs the tests tagged `@firefox` too. */
const firefox = {
  name: "firefox",
  grep: /@firefox/,
  use: {
    browserName: "firefox" as const,
    channel: "moz-firefox",
    launchOptions: { executablePath: findFirefox() },
  },
};

export default defineConfig({
  testDir: "e2e",
  testMatch: "**/*.spec.ts",
  forbidOnly: Boolean(process.env.CI),
  workers: process.env.CI ? 2 : 1,
  timeout: 120_000,
  expect: { timeout: 30_000 },
  reporter: "list",
  use: { actionTimeout: 30_000 },
  projects: process.env.CI || findFirefox() ? [chromium, firefox] : [chromium],
});
