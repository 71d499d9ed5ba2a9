import { defineConfig } from "@playwright/test";
import { findChromium, findFirefox, QUIET_CHROMIUM } from "./scripts/programs.js";

const chromium = {
  name: "chromium",
  use: {
    launchOptions: {
      executablePath: findChromium(),
      args: QUIET_CHROMIUM,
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
  workers: 2,
  timeout: 120_000,
  expect: { timeout: 30_000 },
  reporter: "list",
  use: { actionTimeout: 30_000 },
  projects: process.env.CI || findFirefox() ? [chromium, firefox] : [chromium],
});
