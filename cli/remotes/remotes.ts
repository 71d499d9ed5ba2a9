import * as z from "zod/mini";
import { messageOf, OkfError } from "../../core/errors.ts";
import type { Home } from "../replica/home.ts";
import { Setting } from "../replica/settings.ts";
import { type Address, parseAddress, spell } from "./address.ts";
import { distrust, trust } from "./trust.ts";

export interface Remote {
  readonly name: string;
  readonly address: Address;
  readonly isDefault: boolean;
}

const entryShape = z.object({
  name: z.string(),
  url: z.string(),
  exec: z.optional(z.string()),
  default: z.optional(z.boolean()),
});
type Entry = z.infer<typeof entryShape>;

const entries = new Setting<Entry[]>("remotes", z.array(entryShape), []);

/** A name can never be taken for an address or an option, and is safe in a command that we suggest. */
const NAME = /^[\p{L}\p{N}_][\p{L}\p{M}\p{N}_.-]{0,99}$/u;

function remoteOf(home: Home, { name, url, exec, default: isDefault = false }: Entry): Remote {
  if (!NAME.test(name))
    throw new OkfError("usage", "A remote's name is letters, digits and . _ -, such as origin.");
  return { name, address: parseAddress(url, home.dir, exec), isDefault };
}

/** The file may have been planted, so one unsafe entry refuses them all. */
export function listRemotes(home: Home): Remote[] {
  return entries.read(home).map((entry) => {
    try {
      return remoteOf(home, entry);
    } catch (cause) {
      const what = `Refusing ${home.state}/remotes.json: the remote ${JSON.stringify(entry.name)} is unsafe.`;
      const advice = "Nothing was run. Remove it with `okfhub remote rm`.";
      throw new OkfError("corrupt", `${what} ${messageOf(cause)} ${advice}`, { cause });
    }
  });
}

const unknown = (name: string) =>
  new OkfError("not-found", `There is no remote ${name}. See \`okfhub remote list\`.`);

/** The default one, if no name is given. */
export function findRemote(home: Home, name?: string): Remote {
  const all = listRemotes(home);
  const found = all.find((remote) => (name === undefined ? remote.isDefault : remote.name === name));
  if (found) return found;
  if (name !== undefined) throw unknown(name);
  const advice =
    all.length > 0 ? "Name one, as in `okfhub sync <remote>`" : "Add one with `okfhub remote add <address>`";
  throw new OkfError("not-found", `This replica has no default remote. ${advice}.`);
}

interface Wish {
  readonly name?: string;
  /** A relative path is taken from `base`, or else from the replica's directory. */
  readonly url: string;
  readonly base?: string;
  readonly exec?: string;
  readonly default?: boolean;
}

/** The first remote is the default. Adding one is the user's own act, and so trusts it. */
export function addRemote(home: Home, { name = "origin", ...wish }: Wish): Remote {
  const all = entries.read(home);
  if (all.some((entry) => entry.name === name)) {
    throw new OkfError(
      "exists",
      `There is a remote ${name} already. Choose another name, or use \`okfhub remote set-url\`.`,
    );
  }
  return put(home, all, { ...wish, name, default: wish.default || all.length === 0 });
}

/** An SSH remote that stays one keeps its `exec`. */
export function changeRemote(home: Home, wish: Wish & { readonly name: string }): Remote {
  const all = entries.read(home);
  const old = all.find((entry) => entry.name === wish.name);
  if (!old) throw unknown(wish.name);
  const isSsh = parseAddress(wish.url, home.dir).kind === "ssh";
  return put(home, all, {
    ...wish,
    exec: wish.exec ?? (isSsh ? old.exec : undefined),
    default: wish.default || old.default,
  });
}

function put(
  home: Home,
  all: readonly Entry[],
  { name, url, base, exec, default: isDefault }: Wish & { readonly name: string },
) {
  const address = parseAddress(url, base ?? home.dir, exec);
  const entry = { name, url: spell(address), exec, default: isDefault || undefined };
  const remote = { ...remoteOf(home, entry), address };
  const others = all.map((other) => (isDefault ? { ...other, default: undefined } : other));
  const index = all.findIndex((other) => other.name === name);
  trust(home, address);
  entries.write(home, index < 0 ? [...others, entry] : others.with(index, entry));
  return remote;
}

/** Works on an unsafe list too, since this is how one is mended. */
export function removeRemote(home: Home, name: string): void {
  const all = entries.read(home);
  const gone = all.find((entry) => entry.name === name);
  if (!gone) throw unknown(name);
  const rest = all.filter((entry) => entry.name !== name);
  entries.write(home, rest.length === 1 ? rest.map((entry) => ({ ...entry, default: true })) : rest);
  if (rest.some(({ url, exec }) => url === gone.url && exec === gone.exec)) return;
  try {
    distrust(home, remoteOf(home, gone).address);
  } catch (error) {
    // An unsafe entry was never trusted.
    if (!(error instanceof OkfError)) throw error;
  }
}
