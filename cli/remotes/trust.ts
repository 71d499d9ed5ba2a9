/**
 * A folder's list of remotes travels with the folder, so whoever hands one over chooses what it names. A remote
 * is contacted only once this user has trusted it from this folder, and that is kept outside every folder.
 */
import { createHash } from "node:crypto";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline/promises";
import * as z from "zod/mini";
import { OkfError } from "../../core/errors.ts";
import { configDir } from "../config.ts";
import { type Output, printable } from "../output.ts";
import type { Home } from "../replica/home.ts";
import { readJson, writeJson } from "../store/durable.ts";
import { reasonOf } from "../system-error.ts";
import { type Address, type HubAddress, spell } from "./address.ts";
import type { Remote } from "./remotes.ts";

const entryShape = z.object({ invite: z.optional(z.string()), ticket: z.optional(z.string()) });

const termsOf = (home: Home, address: Address) => ({
  local: home.state,
  url: spell(address),
  exec: address.kind === "ssh" ? address.exec : "-",
});

/** Names one place as reached from one folder. */
export const trustKey = (home: Home, address: Address): string =>
  createHash("sha256")
    .update(`okfhub remote\n${JSON.stringify(termsOf(home, address))}`)
    .digest("hex");

const entryPath = (home: Home, address: Address) =>
  join(configDir(), "trusted-remotes", `${trustKey(home, address)}.json`);
const entryOf = (home: Home, address: Address) => readJson(entryPath(home, address), entryShape);

export const isTrusted = (home: Home, address: Address): boolean => entryOf(home, address) !== undefined;

/** A hub's invite or ticket is kept with the trust, since a folder holds no secret. */
export function trust(home: Home, address: Address): void {
  writeJson(entryPath(home, address), {
    ...termsOf(home, address),
    ...(address.kind === "hub" && secretsFor(home, address)),
  });
}

export const distrust = (home: Home, address: Address): void =>
  rmSync(entryPath(home, address), { force: true });

export const secretsFor = (home: Home, address: HubAddress): HubAddress["secrets"] =>
  (address.secrets.invite ?? address.secrets.ticket) ? address.secrets : (entryOf(home, address) ?? {});

function question(home: Home, { name, address }: Remote): string {
  const runs = address.kind === "ssh" ? `, and runs ${address.exec} there` : "";
  return `The remote ${name} of ${home.dir} is ${spell(address)}${runs}. You have not trusted it from this folder.`;
}

export const untrustedMessage = (home: Home, remote: Remote): string =>
  `${question(home, remote)} If you know it, run \`okfhub remote trust ${remote.name}\`, or sync with --yes.`;

/** Asks on a terminal. Anywhere else, only `yes` will do. */
export async function requireTrust(home: Home, remote: Remote, out: Output, yes: boolean): Promise<void> {
  if (isTrusted(home, remote.address)) return;
  const { stdin: input, stderr: output } = process;
  let confirmed = yes;
  if (!yes && input.isTTY && output.isTTY && !out.json) {
    const terminal = createInterface({ input, output });
    const closed = new Promise<string>((resolve) => terminal.once("close", () => resolve("")));
    output.write(`${printable(question(home, remote))}\n`);
    const answer = terminal.question("Trust it and connect now? [y/N] ").catch(() => "");
    confirmed = /^y(es)?$/i.test((await Promise.race([answer, closed])).trim());
    terminal.close();
  }
  if (!confirmed) throw new OkfError("untrusted-remote", untrustedMessage(home, remote));
  try {
    trust(home, remote.address);
  } catch (error) {
    out.warn(
      `${remote.name} is trusted for this sync alone, since ${configDir()} cannot be written: ${reasonOf(error)}.`,
    );
  }
}
