/** Builds what `npm pack` packs, and what an install from a git URL installs. */
import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { build, install } from "./setup.js";
import { ROOT } from "./shell.js";

const { INIT_CWD = "", npm_command: command, npm_config_global: global } = process.env;
const installsDependencies =
  command !== "pack" && command !== "publish" && !global && resolve(INIT_CWD) === ROOT;

if (!installsDependencies) {
  // For a global install npm leaves out the tools that the build needs.
  if (!existsSync(join(ROOT, "node_modules/vite"))) install();
  build();
}
