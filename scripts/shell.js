import { execFile, spawnSync } from "node:child_process";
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

/** An installed package's command, to be run through Node, which Windows needs in place of `node_modules/.bin`. */
function scriptOf(name) {
  const folder = join(ROOT, "node_modules", name);
  const { bin } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  return join(folder, typeof bin === "string" ? bin : Object.values(bin)[0]);
}

export const runPackage = (name, args, options) => run(process.execPath, [scriptOf(name), ...args], options);

/** Like `runPackage`, beside other work: its output is held back until it ends. */
export const capturePackage = (name, args) =>
  new Promise((resolve) => {
    const options = { cwd: ROOT, maxBuffer: Infinity };
    execFile(process.execPath, [scriptOf(name), ...args], options, (error, stdout, stderr) =>
      resolve({ succeeded: !error, output: stdout + stderr }),
    );
  });

export function runNpm(args, options) {
  const npm = process.env.npm_execpath ?? stop("Run this through npm, as `npm start` or `npm test`.");
  return run(process.execPath, [npm, ...args], options);
}
