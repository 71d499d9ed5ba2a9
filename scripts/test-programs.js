import { existsSync, mkdirSync } from "node:fs";
import { findChromium, findFirefox, findProgram } from "./programs.js";
import { run, runPackage, stop } from "./shell.js";

/** By Debian package. Tests that need any but the first are skipped without it, unless `CI` is set. */
const PROGRAMS = {
  chromium: findChromium,
  "firefox-esr": findFirefox,
  "openssh-server": () => findProgram("sshd"),
  "openssh-client": () => findProgram("ssh"),
  nginx: () => findProgram("nginx"),
  openssl: () => findProgram("openssl"),
  git: () => findProgram("git"),
};

const missing = () => Object.keys(PROGRAMS).filter((name) => !PROGRAMS[name]());

function installByApt(packages) {
  const env = { ...process.env, DEBIAN_FRONTEND: "noninteractive" };
  run("apt-get", ["update", "-qq"], { env });
  run("apt-get", ["install", "-qq", "--yes", "--no-install-recommends", ...packages], { env });
}

async function hasPlaywrightChromium() {
  const { chromium } = await import("@playwright/test");
  return existsSync(chromium.executablePath()) || runPackage("@playwright/test", ["install", "chromium"]);
}

/** Finds or installs the real programs that the tests drive. */
export async function provideTestPrograms() {
  if (process.getuid?.() === 0 && findProgram("apt-get")) {
    if (missing().length > 0) installByApt(missing());
    mkdirSync("/run/sshd", { recursive: true });
  }
  if (!findChromium() && !(await hasPlaywrightChromium())) {
    stop(
      "The tests need Chromium or Chrome. Install it (on Debian: sudo apt-get install chromium), " +
        "or set OKFHUB_CHROMIUM to the path of its program.",
    );
  }
  const others = missing().filter((name) => name !== "chromium");
  if (others.length === 0) return;
  const advice = `On Debian: sudo apt-get install ${others.join(" ")}`;
  if (process.env.CI) stop(`Programs that the tests need are missing. ${advice}`);
  console.warn(`Some tests will be skipped for want of a program. ${advice}`);
}
