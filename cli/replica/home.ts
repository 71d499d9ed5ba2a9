import { existsSync, mkdirSync, realpathSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import * as z from "zod/mini";
import { OkfError } from "../../core/errors.ts";
import { randomName, readJson, writeJson } from "../store/durable.ts";

export const STATE_DIR = ".okfhub";

/** The layout of `.okfhub/` and of the rows in its stores. */
const FORMAT = 1;

const formatShape = z.object({ format: z.int() });
const markerShape = z.object({ id: z.string().check(z.regex(/^[0-9a-f]{32}$/)), bare: z.boolean() });

/** The directory that a replica lives in. */
export interface Home {
  /** Absolute, with no symbolic link in it. Unless the replica is bare, its files are here. */
  readonly dir: string;
  /** `dir/.okfhub`. */
  readonly state: string;
  readonly bare: boolean;
}

const markerPath = (dir: string) => join(dir, STATE_DIR, "replica.json");

/** The name under which the config directory keeps the keys of the replica in `dir`. */
export const keyNameAt = (dir: string): string | undefined => readJson(markerPath(dir), markerShape)?.id;

/** Gives the replica another key name, and returns it. */
export function renameKeys({ dir, bare }: Home): string {
  const id = randomName();
  writeJson(markerPath(dir), { format: FORMAT, id, bare });
  return id;
}

/** The replica in exactly this directory. One of a newer format is refused before anything is written. */
export function homeAt(dir: string): Home | undefined {
  const format = readJson(markerPath(dir), formatShape)?.format;
  if (format === undefined) return undefined;
  if (format > FORMAT) {
    throw new OkfError(
      "upgrade-required",
      `${dir} was written by a newer okfhub. Upgrade okfhub to open it.`,
    );
  }
  return homeIn(dir, readJson(markerPath(dir), markerShape)?.bare ?? false);
}

/** The replica in this directory or the nearest one above it. */
export function findHome(start: string): Home {
  if (!existsSync(start)) throw new OkfError("not-found", `There is no folder ${start}. Check the path.`);
  for (let dir = start; ; dir = dirname(dir)) {
    const home = homeAt(dir);
    if (home) return home;
    if (dir === dirname(dir)) break;
  }
  const advice = "Make one with `okfhub init`, or name its folder with -C.";
  throw new OkfError("not-a-repository", `There is no vault in ${start} or above it. ${advice}`);
}

/** Makes `.okfhub/` in `dir`, and `dir` if need be. It has no keys yet: see `createReplica`. */
export function createHome(dir: string, bare: boolean): Home {
  if (homeAt(dir)) throw new OkfError("exists", `${dir} holds a vault already. See \`okfhub status\` there.`);
  mkdirSync(join(dir, STATE_DIR), { recursive: true });
  const home = homeIn(dir, bare);
  writeFileSync(join(home.state, ".gitignore"), "*\n");
  renameKeys(home);
  return home;
}

function homeIn(path: string, bare: boolean): Home {
  const dir = realpathSync.native(path);
  return { dir, state: join(dir, STATE_DIR), bare };
}

/** Refuses a bare replica, for commands that are about files. */
export function requireFolder(home: Home): void {
  if (!home.bare) return;
  const advice = "Make a working folder from it with `okfhub join`.";
  throw new OkfError("bare", `${home.dir} is a bare replica, which has no files. ${advice}`);
}
