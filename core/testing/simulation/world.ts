/** The devices of one run, and the unreliable network between them. */
import assert from "node:assert/strict";
import { cipherOf } from "../../log/cipher.ts";
import { signerFromSeed } from "../../log/keys.ts";
import type { SignedRecord } from "../../log/record.ts";
import { Replica } from "../../replica.ts";
import { MemoryBlobs, MemoryStore } from "../../store/memory.ts";
import type { Shown } from "../../vault/page.ts";
import { deliver, newMember, newReplica, newVault, recordsFor } from "../replicas.ts";
import { Dice } from "./dice.ts";
import { Words } from "./words.ts";

export const DISK_FULL = new Error("The disk is full.");

class FlakyStore extends MemoryStore {
  failing = false;

  override commit(version, writes) {
    return this.failing ? Promise.reject(DISK_FULL) : super.commit(version, writes);
  }
}

export interface Device {
  replica: Replica;
  /** Devices reach only those on their side of a partition. */
  side: number;
  /** Records that came before their deps. A restart loses them. */
  inbox: SignedRecord[];
  /** A page left open in an editor, which has not seen what arrived since. */
  editor?: Shown & { body: string };
}

/** Made once, because importing a key costs more than a step does. */
const signers = Promise.all(
  Array.from({ length: 12 }, (_, index) => signerFromSeed(new Uint8Array(32).fill(index))),
);

export class World {
  readonly dice: Dice;
  readonly words = new Words();
  /** The first is the keeper. */
  readonly devices: Device[] = [];
  /** The situations that came up. */
  readonly reached = new Set<string>();
  /** Keys that no device has. */
  spareSigners = [];
  cipher;
  readonly #blobs = new MemoryBlobs();

  static async create(seed: number): Promise<World> {
    const world = new World(seed);
    const { dice } = world;
    world.spareSigners = dice.shuffled(await signers);
    if (dice.oneIn(8)) world.cipher = await cipherOf(dice.bytes(32));
    const keeper = await newVault(world.#ports());
    world.#add(keeper);
    for (let count = 1 + dice.below(5); count > 0; count--) {
      const awaitsAdmission = dice.oneIn(10);
      const replica = awaitsAdmission
        ? await world.blank()
        : await newMember(keeper, "writer", world.#ports());
      await deliver(keeper, replica);
      world.#add(replica);
    }
    return world;
  }

  private constructor(seed: number) {
    this.dice = new Dice(seed);
  }

  get keeper(): Replica {
    return this.devices[0].replica;
  }

  reach(situation: string): void {
    this.reached.add(situation);
  }

  blank(): Promise<Replica> {
    return newReplica(this.#ports());
  }

  /** Some of what `to` lacks, in any order and with repeats. */
  async send(from: Device, to: Device): Promise<void> {
    const { dice } = this;
    const lacking = await recordsFor(from.replica, to.replica);
    const arriving = dice.oneIn(4) ? lacking.filter(() => !dice.oneIn(4)) : lacking;
    const repeats = [
      ...lacking.filter(() => dice.oneIn(8)),
      await from.replica.log.get(dice.pick(from.replica.log.frontier)),
    ];
    await this.offer(to, dice.shuffled([...arriving, ...repeats]));
  }

  async offer(device: Device, records: readonly SignedRecord[]): Promise<void> {
    const { waiting, rejected } = await device.replica.receive([...records, ...device.inbox]);
    assert.deepEqual(rejected, [], "a genuine record was refused");
    device.inbox = [...new Map(waiting.map((record) => [record.id, record])).values()];
    if (waiting.length > 0) this.reach("record ahead of its deps");
  }

  async restart(device: Device): Promise<void> {
    await device.replica.close();
    Object.assign(device, { replica: await Replica.open(device.replica.ports), inbox: [] });
    this.reach("restart");
  }

  /** Clocks are wrong by up to a year either way, and jump about. */
  #ports() {
    const now = () => Date.UTC(2030, 0, 1) + (this.dice.below(730) - 365) * 86_400_000;
    return {
      store: new FlakyStore(),
      blobs: this.#blobs,
      signer: this.spareSigners.pop(),
      clock: { now, after: () => () => undefined },
      random: this.dice.bytes,
      cipher: this.cipher,
    };
  }

  #add(replica: Replica): void {
    this.devices.push({ replica, side: 0, inbox: [] });
  }
}
