import { spawnSync } from "node:child_process";
import { renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { type Inspection, inspectStore, replaceLog, scratchReplica } from "../../core/check/store.ts";
import { storeBlob } from "../../core/log/blobs.ts";
import { spillOf } from "../../core/log/record.ts";
import type { Replica } from "../../core/replica.ts";
import { counted } from "../../core/wording.ts";
import { type Context, EXIT } from "../command.ts";
import { abridged, withProgress } from "../folder/telling.ts";
import { parseAddress, spell } from "../remotes/address.ts";
import { syncRemote } from "../remotes/sync.ts";
import { generationDir } from "../replica/generations.ts";
import { findHome, type Home } from "../replica/home.ts";
import { newSecret, readKeys } from "../replica/keys.ts";
import { identityOf, openWith } from "../replica/open.ts";
import { FileBlobs } from "../store/blobs.ts";
import { LmdbStore } from "../store/lmdb.ts";
import { damaged } from "./damage.ts";

export interface StoreOptions {
  readonly fix?: true;
  readonly from?: string;
  /** Only read every row, in a process of its own. */
  readonly probe?: true;
}

export async function checkStore(context: Context, options: StoreOptions): Promise<void> {
  const home = findHome(context.dir);
  if (options.probe) return probe(home);
  const { out } = context;
  const dir = generationDir(home);
  // LMDB trusts its file: where that is cut short or overwritten, reading it can end the process.
  const probed = spawnSync(process.execPath, [
    process.argv[1] ?? "",
    "-C",
    home.dir,
    "check",
    "--store",
    "--probe",
  ]);
  if (probed.error) throw probed.error;
  const ports = { ...(await identityOf(readKeys(home))), blobs: new FileBlobs(join(home.state, "blobs")) };
  let store = probed.status === 0 ? new LmdbStore(join(dir, "store")) : undefined;
  try {
    const readable = store;
    const found =
      readable &&
      (await withProgress(out, "Checking", (update) => inspectStore({ ...ports, store: readable }, update)));
    const faults = found?.faults ?? [
      `${join(dir, "store")} cannot be read (${probed.signal ?? String(probed.stderr).split("\n")[0] ?? ""}).`,
    ];
    damaged.write(home, faults.length > 0);
    if (faults.length === 0 || !(options.fix ?? options.from)) return report(context, faults, found);

    const sound = found?.sound ?? (await scratchReplica(ports));
    for (const id of found?.corrupt ?? []) rmSync(ports.blobs.pathOf(id));
    if (options.from !== undefined) await refill(context, home, sound, options.from);
    if (!sound.vault)
      return report(context, [...faults, "No record of it can be saved without another replica."], found);
    if (!store) {
      renameSync(join(dir, "store"), join(dir, `store.damaged-${Date.now()}`));
      store = new LmdbStore(join(dir, "store"));
    }
    await replaceLog(store, found?.version ?? 0, sound);
    damaged.write(home, false);
    await reportRefill(context, faults, sound, found);
  } finally {
    await store?.close();
  }
}

async function probe(home: Home): Promise<void> {
  const store = new LmdbStore(join(generationDir(home), "store"));
  const reading = store.read(async (snapshot) => {
    for (let from: string | undefined = " "; from !== undefined;) {
      const rows: [string, unknown][] = await snapshot.range({ from, to: "\x7f", limit: 256 });
      from = rows[255] && `${rows[255][0]} `;
    }
  });
  await reading.finally(() => store.close());
}

/** A folder is read directly and never written to: it may be a backup, with this very replica's key. */
async function refill(context: Context, home: Home, sound: Replica, from: string): Promise<void> {
  const address = parseAddress(from, context.dir);
  if (address.kind !== "file") {
    await syncRemote(sound, home, { name: spell(address), address, isDefault: false }, context);
    return;
  }
  const source = await openWith(findHome(address.path), { seed: newSecret() });
  const [ours, theirs] = [sound.ports.blobs, source.ports.blobs];
  try {
    const records = [];
    for await (const record of source.log.since(new Map())) {
      records.push(record);
      for (const id of [...record.blobs, spillOf(record) ?? []].flat()) {
        if ((await ours.size(id)) === undefined && (await theirs.size(id)) !== undefined)
          await storeBlob(ours, theirs.read(id));
      }
    }
    await sound.receive(records, { verifyEach: true });
  } finally {
    await source.close();
  }
}

function report({ out }: Context, faults: readonly string[], found?: Inspection): void {
  const { records = 0, blobs = 0, awaited = 0 } = found ?? {};
  const ok = faults.length === 0;
  const verdict = ok
    ? `The store is sound: ${counted(records, "record")} and ${counted(blobs, "blob")} hold, and the view matches the log.`
    : "The store is damaged, and will not be served. Refill it with `okfhub check --store --from <another replica>`.";
  out.result({ ok, faults, records, blobs, awaited }, [...abridged(faults), verdict]);
  if (!ok) process.exitCode = EXIT.error;
}

async function reportRefill(
  { out }: Context,
  faults: readonly string[],
  { log }: Replica,
  found?: Inspection,
) {
  const heads = [...(found?.log.heads ?? [])];
  const lostOps = heads.reduce(
    (sum, [writer, { seq }]) => sum + Math.max(0, seq - (log.heads.get(writer)?.seq ?? 0)),
    0,
  );
  const awaited = (await log.lackingBlobs()).length;
  out.result({ ok: true, mended: faults, lostOps: found && lostOps, awaited }, [
    ...abridged(faults),
    "The store is sound again.",
  ]);
  if (lostOps + awaited === 0) return;
  const lacking = `${counted(lostOps, "change")} and ${counted(awaited, "attachment")}`;
  out.warn(
    `It lacks ${lacking}. Devices that hold them bring them back when they sync: change nothing here until then.`,
  );
}
