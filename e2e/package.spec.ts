import { execFile } from "node:child_process";
import { cpSync, existsSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { computer, temporaryDir } from "../cli/testing/computer.ts";
import * as app from "./testing/app.ts";
import { expect, test } from "./testing/fixtures.ts";

const ROOT = fileURLToPath(new URL("..", import.meta.url));
/** As in a user's terminal, outside any npm script. */
const env = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^(npm_(?!config_)|INIT_CWD)/.test(name)),
);

const run = async (cwd: string, program: string, ...args: string[]) =>
  (await promisify(execFile)(program, args, { cwd, env, shell: process.platform === "win32" })).stdout;

/** Each gives what a user would pass to `npm install`. */
const SOURCES = {
  "a tarball": async (dir: string) => {
    await run(ROOT, "npm", "pack", "--pack-destination", dir);
    return join(dir, readdirSync(dir)[0]);
  },
  "a git URL": async (dir: string) => {
    const files = await run(ROOT, "git", "ls-files", "-z", "--cached", "--others", "--exclude-standard");
    for (const file of files.split("\0").filter((file) => file && existsSync(join(ROOT, file)))) {
      cpSync(join(ROOT, file), join(dir, file));
    }
    await run(dir, "git", "init");
    await run(dir, "git", "add", "--all");
    await run(
      dir,
      "git",
      "-c",
      "user.name=test",
      "-c",
      "user.email=test@example.org",
      "commit",
      "-m",
      "test",
    );
    return `git+${pathToFileURL(dir)}`;
  },
};

for (const [name, source] of Object.entries(SOURCES)) {
  test(`installed from ${name}, the package holds only what runs, and serves the app`, async ({
    defer,
    page,
  }) => {
    test.setTimeout(300_000);
    const home = temporaryDir(defer);
    writeFileSync(join(home, "package.json"), "{}");
    await run(home, "npm", "install", "--prefer-offline", "--no-audit", await source(temporaryDir(defer)));
    const installed = readdirSync(join(home, "node_modules/okfhub"), { recursive: true });
    const needless = installed.filter(
      (path) => !/^(dist(.(cli|web).*)?|package\.json|LICENSE|[A-Z]+\.md)$/.test(path),
    );
    expect(needless).toEqual([]);
    expect(await run(home, "npm", "exec", "--no", "--", "okfhub", "--version")).toMatch(/^\d+\.\d+/);

    const user = computer(defer, {}, join(home, "node_modules/okfhub/dist/cli/okfhub.js"));
    const { invite } = await user.start("--json", "up", "--port", "0").event("ready");
    await app.join(page, invite);
    await expect(app.article(page)).toContainText("Welcome");
  });
}
