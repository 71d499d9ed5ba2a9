import { existsSync, mkdirSync, readFileSync, renameSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { onTestFinished } from "vitest";
import { bundleFiles, bytesOf } from "../../core/bundle/files.ts";
import { collect } from "../../core/log/blobs.ts";
import type { Replica } from "../../core/replica.ts";
import { exchange, newMember, newVault } from "../../core/testing/replicas.ts";
import type { IngestOptions } from "../folder/reports.ts";
import { WorkingFolder } from "../folder/working-folder.ts";
import { createHome } from "../replica/home.ts";
import { readFiles, writeFiles } from "./computer.ts";
import { temporaryDir } from "./sandbox.ts";

type Files = Record<string, string | Uint8Array>;

export const concept = (body = "Text.\n", front = "") => `---\ntype: Note\n${front}---\n${body}`;

export const unstamped = (text: string) => text.replace(/^_(?:id|rev): .*\r?\n/gm, "");

/** A real directory and manifest for a replica, in this process. */
export function folderFor(replica: Replica, files: Files = {}) {
  const home = createHome(join(temporaryDir(), "folder"), false);
  const working = new WorkingFolder(replica, home);
  onTestFinished(() => working.close());
  const path = (name: string) => join(home.dir, name);
  writeFiles(home.dir, files);
  return {
    replica,
    home,
    working,
    path,
    write: (more: Files) => writeFiles(home.dir, more),
    read: (name: string) => readFileSync(path(name), "utf8"),
    has: (name: string) => existsSync(path(name)),
    edit(name: string, from: string, to: string) {
      if (!this.read(name).includes(from)) throw new Error(`${name} lacks ${from}`);
      this.write({ [name]: this.read(name).replace(from, to) });
    },
    move(from: string, to: string) {
      mkdirSync(dirname(path(to)), { recursive: true });
      renameSync(path(from), path(to));
    },
    remove: (...names: string[]) => names.forEach((name) => rmSync(path(name), { recursive: true })),
    /** As latin1. */
    files: () => readFiles(home.dir, "latin1"),
    /** But for the indexes and the log. */
    names: () => Object.keys(readFiles(home.dir)).filter((name) => !/(^|\/)(index|log)\.md$/.test(name)),
    /** What was taken in, as "kind path". */
    async ingest(options?: IngestOptions) {
      return (await working.ingest(options)).changes.map(({ kind, path }) => `${kind} ${path}`);
    },
    /** As `okfhub sync` does. */
    async sync(...others: Replica[]) {
      const ingested = await working.ingest();
      await exchange(replica, ...others);
      return { ingested, materialized: await working.materialize() };
    },
  };
}

/** A folder whose files are ingested and stamped, and another member of its vault, who has them too. */
export async function sharedFolder(files: Files) {
  const folder = folderFor(await newVault(), files);
  const other = await newMember(folder.replica);
  await folder.sync(other);
  return { folder, other, replica: folder.replica };
}

/** What an export gives, as latin1. */
export async function bundleOf(replica: Replica) {
  const files: Record<string, string> = {};
  for await (const file of bundleFiles(replica)) {
    files[file.path] = Buffer.from(await collect(bytesOf(replica, file))).toString("latin1");
  }
  return files;
}

export const idsOf = async (replica) =>
  Object.fromEntries((await replica.pages.list()).map(({ path, id }) => [path, id]));

export const flagsOf = async (replica) => (await replica.pages.flags()).map(({ kind }) => kind);

export const remove = (replica, path) => replica.change(async (draft) => draft.delete(await draft.at(path)));

export const move = (replica, from, to) =>
  replica.change(async (draft) => draft.move((await draft.at(from)).id, to));
