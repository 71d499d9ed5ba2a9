import { homedir, userInfo } from "node:os";
import { join, resolve } from "node:path";
import * as z from "zod/mini";
import { OkfError } from "../../core/errors.ts";
import { configDir } from "../config.ts";
import { readJson } from "../store/durable.ts";

/** Exactly what a client sends. No shell ever reads it. */
const ORIGINAL_COMMAND = /^[!-&(-~]+ serve --stdio( --read-only)? '((?:[ -&(-~]|'\\'')+)'$/;

const configShape = z.object({ serve: z.optional(z.object({ root: z.optional(z.string()) })) });

export interface ServeOptions {
  readonly root?: string;
  readonly readOnly?: boolean;
  readonly fromSshOriginalCommand?: boolean;
}

/** What to serve. The paths are absolute, and have yet to be confined. */
export interface Request {
  readonly path: string;
  readonly root?: string;
  readonly readOnly: boolean;
}

const forbidden = (why: string) => new OkfError("forbidden", why);

export function parseOriginalCommand(command: string): { path: string; readOnly: boolean } {
  const [, readOnly, quoted] = ORIGINAL_COMMAND.exec(command) ?? [];
  if (quoted === undefined) throw forbidden("This key may only sync. Use it through `okfhub sync`.");
  const path = quoted.replaceAll(String.raw`'\''`, "'");
  if (!/^~?\//.test(path)) throw forbidden("The path must start with / or ~/.");
  return { path, readOnly: readOnly !== undefined };
}

/** Under a forced command the client may have set the environment, so none of it counts. */
export function requestOf(typed: string, options: ServeOptions, cwd: string): Request {
  const forced = options.fromSshOriginalCommand;
  const { path, readOnly } = forced
    ? parseOriginalCommand(process.env.SSH_ORIGINAL_COMMAND ?? "")
    : { path: typed, readOnly: false };
  if (path.split(/[\\/]/).includes("..")) throw forbidden("The path may not hold `..`. Give it in full.");
  const [env, home] = forced ? [{}, userInfo().homedir] : [process.env, homedir()];
  const absolute = (given: string) =>
    given.startsWith("~/") ? join(home, given.slice(2)) : resolve(cwd, given);
  const root =
    options.root ??
    (env.OKFHUB_SERVE_ROOT || readJson(join(configDir(env, home), "config.json"), configShape)?.serve?.root);
  return {
    path: absolute(path),
    root: root === undefined ? undefined : absolute(root),
    readOnly: readOnly || options.readOnly === true,
  };
}
