import { existsSync, lstatSync, readdirSync, realpathSync } from "node:fs";
import { dirname, isAbsolute, join, relative, sep } from "node:path";
import { OkfError } from "../../core/errors.ts";
import { type Home, homeAt, STATE_DIR } from "../replica/home.ts";
import { ifPresent } from "../system-error.ts";

function isWithin(path: string, dir: string): boolean {
  const way = relative(dir, path);
  return way.split(sep)[0] !== ".." && !isAbsolute(way);
}

/** Resolves the links in as much of a path as exists, so that what is outside a root is refused alike. */
const canonical = (path: string): string =>
  existsSync(path) ? realpathSync(path) : join(canonical(dirname(path)), relative(dirname(path), path));

function* linksIn(path: string): Generator<string> {
  for (const entry of ifPresent(() => readdirSync(path, { withFileTypes: true })) ?? []) {
    if (entry.isSymbolicLink()) yield join(path, entry.name);
    else if (entry.isDirectory()) yield* linksIn(join(path, entry.name));
  }
}

/** The replica at an absolute path, if it and all its files are inside `root`. Opens nothing for writing. */
export function confine(path: string, root?: string): Home {
  const dir = canonical(path);
  if (root !== undefined && !isWithin(dir, canonical(root))) {
    throw new OkfError("forbidden", `${path} is outside the folder that is served. Check the remote's path.`);
  }
  const state = join(dir, STATE_DIR);
  for (const link of ifPresent(() => lstatSync(state))?.isSymbolicLink() ? [state] : linksIn(state)) {
    if (link !== state && existsSync(link) && isWithin(realpathSync(link), state)) continue;
    throw new OkfError("forbidden", `${link} is a link that leaves the replica. Put the real file there.`);
  }
  const home = homeAt(dir);
  if (home) return home;
  throw new OkfError(
    "not-a-repository",
    `There is no vault at ${path}. Check the path, or make one there with \`okfhub init --bare\`.`,
  );
}
