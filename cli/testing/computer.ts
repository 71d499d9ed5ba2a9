import { spawn } from "node:child_process";
import { once } from "node:events";
import {
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, relative, resolve } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";

/** Registers what to do when the test ends, in whichever runner. */
export type Defer = (cleanUp: () => void | Promise<void>) => void;

/** The built command line: run `npm run build:cli` first. */
export const CLI = fileURLToPath(new URL("../../dist/cli/okfhub.js", import.meta.url));

/** A directory that is removed when the test ends. */
export function temporaryDir(defer: Defer) {
  const dir = realpathSync(mkdtempSync(join(tmpdir(), "okfhub-")));
  defer(() => rmSync(dir, { recursive: true, force: true, maxRetries: 5 }));
  return dir;
}

export function writeFiles(dir: string, files: Record<string, string | Uint8Array>) {
  for (const [path, bytes] of Object.entries(files)) {
    mkdirSync(dirname(join(dir, path)), { recursive: true });
    writeFileSync(join(dir, path), bytes);
  }
}

/** Every file under `dir` that is on no dot-path. Read as latin1, equal strings are equal bytes. */
export function readFiles(dir: string, encoding: BufferEncoding = "utf8"): Record<string, string> {
  const paths = readdirSync(dir, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => relative(dir, join(entry.parentPath, entry.name)))
    .filter((path) => !/(^|\/)\./.test(path));
  return Object.fromEntries(paths.sort().map((path) => [path, readFileSync(join(dir, path), encoding)]));
}

/** One user's computer: a temporary directory to run the built command line in, with its own config directory. */
export function computer(defer: Defer, extraEnv: Record<string, string> = {}, program = CLI) {
  const dir = temporaryDir(defer);
  const env = { ...process.env, OKFHUB_CONFIG_DIR: join(dir, ".config"), ...extraEnv };

  /** Starts a command, and kills it if it outlives the test. */
  function start(...args: string[]) {
    const child = spawn(process.execPath, [program, ...args], { cwd: dir, env });
    const output = { stdout: "", stderr: "" };
    child.stdout.setEncoding("utf8").on("data", (text) => (output.stdout += text));
    child.stderr.setEncoding("utf8").on("data", (text) => (output.stderr += text));
    const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
    const ended = once(child, "close").then(([code]) => ({ code: code as number | null, ...output }));
    const stop = (signal: NodeJS.Signals = "SIGINT") => (child.kill(signal), ended);
    defer(async () => void (await stop("SIGKILL")));
    /** The next line of JSON whose `event` is this one. */
    async function event(name: string) {
      for (let line = await lines.next(); !line.done; line = await lines.next()) {
        const value = JSON.parse(line.value);
        if (value.event === name) return value;
      }
      throw new Error(`okfhub ${args.join(" ")} ended before "${name}":\n${output.stdout}${output.stderr}`);
    }
    return { child, output, ended, stop, event };
  }

  function run(...args: string[]) {
    const { child, ended } = start(...args);
    child.stdin.end();
    return ended;
  }

  return {
    dir,
    env,
    path: (...parts: string[]) => resolve(dir, ...parts),
    write: (files: Record<string, string | Uint8Array>) => writeFiles(dir, files),
    read: (path: string) => readFileSync(resolve(dir, path), "utf8"),
    start,
    /** Resolves to the exit code and the output, whatever they are. */
    run,
    /** Runs with `--json`, and fails unless the exit code is 0. */
    async json(...args: string[]) {
      const { code, stdout, stderr } = await run("--json", ...args);
      if (code !== 0) throw new Error(`okfhub ${args.join(" ")} exited with ${code}:\n${stdout}${stderr}`);
      return JSON.parse(stdout);
    },
  };
}
