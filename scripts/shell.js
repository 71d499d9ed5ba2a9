import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";

export const ROOT = join(import.meta.dirname, "..");

export function stop(message) {
  console.error(message);
  process.exit(1);
}

/** Runs a program in the project's folder, with no shell. True if it succeeded. */
export const run = (program, args, options) =>
  spawnSync(program, args, { cwd: ROOT, stdio: "inherit", ...options }).status === 0;

/** Runs an installed package's command through Node, which Windows needs in place of `node_modules/.bin`. */
export function runPackage(name, args, options) {
  const folder = join(ROOT, "node_modules", name);
  const { bin } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  const script = typeof bin === "string" ? bin : Object.values(bin)[0];
  return run(process.execPath, [join(folder, script), ...args], options);
}

export function runNpm(args, options) {
  const npm = process.env.npm_execpath ?? stop("Run this through npm, as `npm start` or `npm test`.");
  return run(process.execPath, [npm, ...args], options);
}
