/** A key that signs whatever it likes, and pays no heed to having been removed or confined. */
import assert from "node:assert/strict";
import { concat, toUtf8 } from "../../bytes.ts";
import { HOLD_LIMIT } from "../../governance/governance.ts";
import { author, payloadOf } from "../../log/author.ts";
import { Chains } from "../../log/chain.ts";
import { writerOf } from "../../log/keys.ts";
import { decodeRecord, type SignedRecord } from "../../log/record.ts";
import type { Replica } from "../../replica.ts";
import { encodePayload } from "../../vault/payload.ts";
import { mintedId } from "../../vault/verdict.ts";
import { revisionId } from "../../view/revisions.ts";
import { anyPage, anyPath, TAGS } from "./edits.ts";
import { plantedIn, textsOf } from "./words.ts";
import type { Device, World } from "./world.ts";

export class Rogue {
  readonly writer;
  readonly records: SignedRecord[] = [];
  readonly #world: World;
  readonly #signer;
  readonly #chains: Chains;

  constructor(world: World) {
    const { vault, log } = world.keeper;
    this.#world = world;
    this.#signer = world.spareSigners.pop();
    this.writer = writerOf(this.#signer.publicKey);
    this.#chains = new Chains({ vault, heads: new Map(), frontier: log.frontier });
  }

  /** It reads `device`, and then hands its records to any. */
  async act(device: Device): Promise<void> {
    const { dice, devices } = this.#world;
    const misdeed = dice.weighted([
      [40, this.#edit],
      [10, this.#replay],
      [10, this.#usurp],
      [10, this.#forge],
      [1, this.#flood],
    ]);
    await misdeed.call(this, device);
    await this.#world.offer(dice.pick(devices), this.records);
  }

  /** Unless it owns up to what it has read, its record sorts as early as its own chain allows. */
  async sign(reading: Replica, payload: Uint8Array, count: number, clear = false): Promise<void> {
    const chains = this.#chains;
    if (this.#world.dice.oneIn(2)) chains.frontier = reading.log.frontier;
    else this.#world.reach("backdated record");
    const last = this.records.at(-1);
    if (last) chains.frontier = [...chains.frontier, last.id];
    const keys = {
      signer: this.#signer,
      blobs: reading.ports.blobs,
      cipher: clear ? undefined : this.#world.cipher,
    };
    this.records.push(await author(chains, keys, { payload, count, blobs: [] }));
  }

  #signOps(reading: Replica, ops: object[], clear = false) {
    return this.sign(reading, encodePayload({ at: 0, ops }), ops.length, clear);
  }

  async #edit(device: Device) {
    const world = this.#world;
    const shown = await anyPage(world, device);
    if (!shown) return;
    const [page, salt, parents] = [shown.id, world.words.fresh(), shown.tips];
    const text = toUtf8(`rogue ${this.records.length}\n${shown.body}`);
    const body = { op: "body", page, parents, text, revision: revisionId(parents, text) };
    const op = world.dice.pick([
      body,
      body,
      { ...body, revision: "0".repeat(32) },
      { ...body, parents: [], text: toUtf8("rogue"), revision: revisionId([], toUtf8("rogue")) },
      {
        op: "create",
        page: mintedId(this.writer, salt),
        salt,
        path: anyPath(world),
        fields: [],
        text: toUtf8("rogue"),
      },
      { op: "create", page, salt, path: anyPath(world), fields: [], text: toUtf8("rogue") },
      { op: "path", page, path: world.dice.pick([anyPath(world), ".git/config"]), was: [] },
      { op: "field", page, key: "status", source: "status: rogue\n", was: [] },
      { op: "remove", page, key: "tags", entry: "red", tokens: [null] },
      { op: "delete", page, seen: shown.version },
      { op: "unheard-of", page },
    ]);
    if (op.op === "delete") world.words.mark(page, plantedIn(textsOf(shown)), { trashed: true });
    await this.#signOps(device.replica, [op]);
  }

  /** Signs the payload of somebody's record as its own. */
  async #replay({ replica }: Device) {
    const record = await this.#anyRecord(replica);
    await this.sign(
      replica,
      await payloadOf(record, replica.ports),
      record.count,
      record.keyId === undefined,
    );
  }

  async #usurp({ replica }: Device) {
    const { writer } = this;
    const change = { kind: "policy", member: writer, role: "admin", policy: {} };
    const seq = this.#chains.heads.get(writer)?.seq ?? 0;
    const ops = [
      { op: "request", change, seen: [] },
      { op: "grant", request: `${writer}.${seq}`, held: [[writer, seq]] },
      { op: "handover", writer, name: "rogue" },
    ];
    for (const op of ops) await this.#signOps(replica, [op], true);
  }

  /** The next record of another writer, under the rogue's signature or with a byte changed after signing. */
  async #forge({ replica }: Device) {
    const victim = this.#world.dice.pick(this.#world.devices).replica;
    const chains = new Chains({
      vault: replica.vault,
      heads: replica.log.heads,
      frontier: replica.log.frontier,
    });
    const tampers = this.#world.dice.oneIn(2);
    const signer = tampers
      ? victim.ports.signer
      : { ...this.#signer, publicKey: victim.ports.signer.publicKey };
    const { header, payload, signature } = await author(
      chains,
      { signer },
      { payload: toUtf8("a"), count: 1, blobs: [] },
    );
    const { stored } = await replica.receive([
      decodeRecord(concat([header, tampers ? toUtf8("b") : payload, signature])),
    ]);
    assert.deepEqual(stored, [], "a forged record was stored");
    this.#world.reach("forgery refused");
  }

  async #flood(device: Device) {
    const page = (await anyPage(this.#world, device))?.id ?? "00";
    const ops = Array.from({ length: HOLD_LIMIT + 1 }, () => ({ op: "undelete", page }));
    await this.#signOps(device.replica, [...ops, { op: "add", page, key: "tags", entry: TAGS[1] }]);
  }

  #anyRecord({ log }: Replica) {
    const [writer, { counter }] = this.#world.dice.pick([...log.heads].sort());
    return log.get(`${counter}@${writer}`);
  }
}
