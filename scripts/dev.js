import { spawn } from "node:child_process";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { build, install } from "./setup.js";
import { ROOT } from "./shell.js";

install();
build();

const args = [join(ROOT, "dist/cli/okfhub.js"), "up", ...process.argv.slice(2), "--port", "0", "--json"];
const hub = spawn(process.execPath, args, {
  cwd: process.env.INIT_CWD,
  env: { OKFHUB_CONFIG_DIR: join(ROOT, "node_modules/.cache/okfhub-dev"), ...process.env },
  stdio: ["ignore", "pipe", "inherit"],
});
hub.on("exit", (code) => process.exit(code ?? 1));
process.on("exit", () => hub.kill());

const { url, invite } = await new Promise((ready) =>
  createInterface(hub.stdout).on("line", (line) => {
    const told = JSON.parse(line);
    if (told.event === "ready") ready(told);
  }),
);

const { createServer } = await import("vite");
const vite = await createServer({ server: { proxy: { "^/sync/": { target: url, ws: true } } } });
await vite.listen();
console.log(`Open ${invite.replace(new URL(url).origin, new URL(vite.resolvedUrls.local[0]).origin)}`);
