/** What the examples share: real replicas in memory, whose keys, clock and randomness are the same on every run. */
import { createHash } from "node:crypto";
import { Desk } from "../cli/mcp/desk.ts";
import { TOOLS } from "../cli/mcp/tools.ts";
import { bundleFiles, bytesOf } from "../core/bundle/files.ts";
import { messageOf } from "../core/errors.ts";
import { collect } from "../core/log/blobs.ts";
import { signerFromSeed } from "../core/log/keys.ts";
import { foundVault } from "../core/people/found.ts";
import { addWriter } from "../core/people/requests.ts";
import type { Terms } from "../core/people/terms.ts";
import { systemClock } from "../core/ports.ts";
import { Replica } from "../core/replica.ts";
import { MemoryBlobs, MemoryStore } from "../core/store/memory.ts";
import { syncOnce } from "../core/sync/once.ts";
import { pipe } from "../core/sync/pipe.ts";
import { serve } from "../core/sync/serve.ts";

/** By path. */
export type Output = Record<string, string>;

export class Stage {
  readonly #transcript: string[] = [];
  #now = Date.parse("2026-06-01T09:00:00Z");

  /** Time moves only here. */
  pass(minutes: number): void {
    this.#now += minutes * 60_000;
  }

  heading(text: string): void {
    this.#transcript.push(`\n== ${text}\n`);
  }

  say(text: string): void {
    this.#transcript.push(text);
  }

  async found(name: string, founder: string): Promise<Replica> {
    const keeper = await this.#replica(`${name} ${founder}`);
    await foundVault(keeper, { name, founder });
    return keeper;
  }

  /** Admits an agent with a replica of its own. `call` runs an MCP tool, and notes the reply in the transcript. */
  async agent(keeper: Replica, name: string, terms: Terms = {}) {
    const replica = await this.#replica(name);
    await addWriter(keeper, { writer: replica.writer, name, kind: "agent", ...terms });
    await sync(keeper, replica);
    const desk = new Desk(replica, name);
    const call = async (tool: string, args: Record<string, unknown> = {}) => {
      this.pass(1);
      const reply = await TOOLS[tool]
        .run(desk, TOOLS[tool].input.parse(args))
        .catch((error) => `error: ${messageOf(error)}`);
      const about = [args.action, args.page ?? args.path ?? args.from ?? args.query].filter(Boolean);
      this.say(`${[`${name}>`, tool, ...about].join(" ")}\n${reply.trimEnd().replace(/^(?=.)/gm, "    ")}`);
      return reply;
    };
    return { replica, call };
  }

  /** The transcript, and the vault's files under `bundle/`. */
  async output(replica: Replica): Promise<Output> {
    const output: Output = { "transcript.txt": `${this.#transcript.join("\n").trim()}\n` };
    for await (const file of bundleFiles(replica)) {
      output[`bundle/${file.path}`] = new TextDecoder().decode(await collect(bytesOf(replica, file)));
    }
    return output;
  }

  async #replica(seed: string): Promise<Replica> {
    let draws = 0;
    const random = (length: number) =>
      new Uint8Array(createHash("shake256", { outputLength: length }).update(`${seed} ${draws++}`).digest());
    return Replica.open({
      store: new MemoryStore(),
      cache: new MemoryStore(),
      blobs: new MemoryBlobs(),
      signer: await signerFromSeed(random(32)),
      clock: { ...systemClock, now: () => this.#now },
      random,
    });
  }
}

/** Syncs each client with the server over the real wire protocol, twice over, so that each gets the others' records. */
export async function sync(server: Replica, ...clients: Replica[]): Promise<void> {
  for (const client of [...clients, ...clients.slice(0, -1)]) {
    const [near, far] = pipe();
    await Promise.all([serve(server, far), syncOnce(client, near)]);
  }
}

export const revIn = (reply: string) => /^rev: (\S+)$/m.exec(reply)?.[1];
