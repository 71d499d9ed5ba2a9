import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

const FOLDERS = [...(process.env.PATH ?? "").split(delimiter), "/usr/sbin", "/usr/local/sbin"];
const EXTENSION = process.platform === "win32" ? ".exe" : "";

/** The path of the first of `names` that is installed. */
export const findProgram = (...names) =>
  names.flatMap((name) => FOLDERS.map((folder) => join(folder, name + EXTENSION))).find(existsSync);

/** Undefined leaves it to Playwright's own build. */
export const findChromium = () =>
  process.env.OKFHUB_CHROMIUM ?? findProgram("chromium", "chromium-browser", "google-chrome");

export const findFirefox = () => process.env.OKFHUB_FIREFOX ?? findProgram("firefox-esr", "firefox");

/** Keeps Chromium from calling home. */
export const QUIET_CHROMIUM = [
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
  "--disable-quic",
  "--no-first-run",
];
