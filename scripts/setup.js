import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, relative } from "node:path";
import { ROOT, runNpm, stop } from "./shell.js";

const SOURCES = ["wasm", "core", "worker", "sw", "web", "public", "cli", "server-bridge"];
const SETTINGS = ["package.json", "package-lock.json", "vite.config.ts", "svelte.config.js"];
/** Leaves standard output to the hub, whose `--json` lines a program may be reading. */
const QUIETLY = { stdio: ["ignore", 2, 2] };

const filesIn = (folder) =>
  readdirSync(join(ROOT, folder), { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => relative(ROOT, join(entry.parentPath, entry.name)))
    .sort();

/** Runs `make` unless `stamp` says that it last ran on the same `files`. */
function whenChanged(stamp, files, make) {
  const hash = createHash("sha256");
  for (const file of files) hash.update(file).update(readFileSync(join(ROOT, file)));
  const digest = hash.digest("hex");
  const path = join(ROOT, stamp);
  if (existsSync(path) && readFileSync(path, "utf8") === digest) return;
  make();
  writeFileSync(path, digest);
}

export function install(folder = ".") {
  const [major, minor] = process.versions.node.split(".").map(Number);
  if (major * 100 + minor < 2019) stop(`okfhub needs Node 20.19 or later, and this is ${process.version}.`);
  whenChanged(`${folder}/node_modules/.installed`, [`${folder}/package-lock.json`], () => {
    console.error("Installing dependencies…");
    const args = [
      "ci",
      "--global=false",
      "--include=dev",
      "--ignore-scripts",
      "--no-audit",
      "--no-fund",
      "--loglevel=error",
    ];
    if (!runNpm(args, { ...QUIETLY, cwd: join(ROOT, folder) }))
      stop("Installing failed. Check the network, then try again.");
  });
}

export function build() {
  whenChanged("dist/.built", [...SETTINGS, ...SOURCES.flatMap(filesIn)], () => {
    console.error("Building…");
    if (!runNpm(["run", "--silent", "build"], QUIETLY)) stop("The build failed: see the errors above.");
  });
}
