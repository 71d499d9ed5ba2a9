import * as z from "zod/mini";
import { toUtf8 } from "../core/bytes.ts";
import { OkfError } from "../core/errors.ts";
import { isWriterId, type WriterId } from "../core/ids.ts";
import type { Replica } from "../core/replica.ts";
import { replicaAt } from "../core/view/snapshot.ts";
import type { Home } from "./replica/home.ts";
import { Setting } from "./replica/settings.ts";

const MAX_NAME_BYTES = 4096;
const MAX_NOTE_BYTES = 64 * 1024;

/** A name for one version of the whole vault. */
export interface Checkpoint {
  readonly name: string;
  readonly note?: string;
  /** Each writer's last counter. */
  readonly heads: readonly (readonly [WriterId, number])[];
  readonly at: number;
  readonly published: boolean;
}

const writer = z.custom<WriterId>((value) => typeof value === "string" && isWriterId(value));
const shape = z.object({
  name: z.string(),
  note: z.optional(z.string()),
  heads: z.array(z.tuple([writer, z.int()])),
  at: z.number(),
  chains: z.array(z.string()),
});

/** A counter names another record after a compaction or a rescue, so each head's chain is kept too. */
type Private = Omit<Checkpoint, "published"> & { readonly chains: readonly string[] };

/** Outside the log, and so out of any sync's reach. */
const privateOnes = new Setting<readonly Private[]>("checkpoints", z.array(shape), []);

/** Oldest first. */
export async function listCheckpoints(replica: Replica, home: Home): Promise<Checkpoint[]> {
  const published = await replica.pages.checkpoints();
  return [
    ...published.map(({ name, note, heads, by }) => ({ name, note, heads, at: by.at, published: true })),
    ...privateOnes
      .read(home)
      .map(({ name, note, heads, at }) => ({ name, note, heads, at, published: false })),
  ].sort((left, right) => left.at - right.at);
}

/** Others may publish a name that is in use. Ours comes first, and then the latest. */
async function find(replica: Replica, home: Home, name: string): Promise<Checkpoint | undefined> {
  const named = (await listCheckpoints(replica, home)).filter(
    (each) => each.name.normalize() === name.normalize(),
  );
  return named.find(({ published }) => !published) ?? named.at(-1);
}

async function need(replica: Replica, home: Home, name: string): Promise<Checkpoint> {
  const checkpoint = await find(replica, home, name);
  if (checkpoint) return checkpoint;
  throw new OkfError(
    "not-found",
    `There is no checkpoint ${JSON.stringify(name)}. \`okfhub checkpoint\` lists them.`,
  );
}

/** Refuses a private checkpoint whose records this replica has since given up. */
async function intact(replica: Replica, home: Home, name: string): Promise<Checkpoint> {
  const checkpoint = await need(replica, home, name);
  if (checkpoint.published) return checkpoint;
  const kept = privateOnes.read(home).find((each) => each.name === checkpoint.name)?.chains;
  const chains = await Promise.all(checkpoint.heads.map(([id, counter]) => replica.log.chainAt(id, counter)));
  if (chains.join() === kept?.join()) return checkpoint;
  throw new OkfError(
    "not-found",
    `The checkpoint ${JSON.stringify(name)} names a history that a compaction or a rescue has replaced. Forget it with \`okfhub checkpoint --delete\`.`,
  );
}

/** The vault as it was at a checkpoint, in memory. It needs no closing. */
export const replicaAtCheckpoint = async (replica: Replica, home: Home, name: string): Promise<Replica> =>
  replicaAt(replica, (await intact(replica, home, name)).heads);

export async function makeCheckpoint(
  replica: Replica,
  home: Home,
  name: string,
  note?: string,
): Promise<Checkpoint> {
  if (
    name.trim() === "" ||
    toUtf8(name).length > MAX_NAME_BYTES ||
    toUtf8(note ?? "").length > MAX_NOTE_BYTES
  ) {
    throw new OkfError(
      "usage",
      `A checkpoint's name is 1 to ${MAX_NAME_BYTES} bytes, and its note at most ${MAX_NOTE_BYTES}.`,
    );
  }
  if (await find(replica, home, name)) {
    throw new OkfError(
      "exists",
      `There is a checkpoint ${JSON.stringify(name)} already. Choose another name.`,
    );
  }
  const present = [...replica.log.heads];
  const heads = present.map(([id, { counter }]) => [id, counter] as const);
  const chains = present.map(([, { chain }]) => chain);
  const checkpoint = { name, note, heads, at: replica.ports.clock.now() };
  privateOnes.write(home, [...privateOnes.read(home), { ...checkpoint, chains }]);
  return { ...checkpoint, published: false };
}

const drop = (home: Home, { name }: Checkpoint) =>
  privateOnes.write(
    home,
    privateOnes.read(home).filter((each) => each.name !== name),
  );

export async function deleteCheckpoint(replica: Replica, home: Home, name: string): Promise<void> {
  const checkpoint = await need(replica, home, name);
  if (checkpoint.published)
    throw new OkfError("forbidden", "A published checkpoint is part of the vault's history, and stays.");
  drop(home, checkpoint);
}

/** Publishing one again changes nothing. */
export async function publishCheckpoint(replica: Replica, home: Home, name: string): Promise<Checkpoint> {
  const checkpoint = await intact(replica, home, name);
  if (checkpoint.published) return checkpoint;
  await replica.change((draft) => draft.checkpoint(checkpoint.name, [...checkpoint.heads], checkpoint.note));
  drop(home, checkpoint);
  return { ...checkpoint, published: true };
}
