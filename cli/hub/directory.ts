import { OkfError } from "../../core/errors.ts";
import type { VaultId } from "../../core/ids.ts";
import { unknownCaller } from "../../core/people/admission.ts";
import type { Caller } from "../../core/sync/login.ts";
import type { Located } from "../../server-bridge/hub.ts";
import { createReplica } from "../replica/create.ts";
import { assertKept, generations } from "../replica/generations.ts";
import { type Home, homeAt } from "../replica/home.ts";
import { hostedDir, hostedHomes, hubAddress, servedAt } from "./data.ts";
import { badTicket, HOSTING, useTicket } from "./tickets.ts";

/** Where each of a hub's vaults is: in a folder that `up` was given, or among those that were put on the hub. */
export class VaultDirectory {
  readonly #folders = new Map<VaultId, Home>();
  readonly #maxBytes: number;
  #url?: string;

  constructor(maxBytes: number) {
    this.#maxBytes = maxBytes;
  }

  add(vault: VaultId, home: Home): void {
    const other = this.#folders.get(vault);
    if (other && other.dir !== home.dir) {
      throw new OkfError("usage", `${other.dir} and ${home.dir} hold the same vault. Serve one of them.`);
    }
    this.#folders.set(vault, home);
  }

  /** Nothing is found before this. */
  open(url: string): void {
    this.#url = url;
    hubAddress.write(url);
    for (const home of [...this.#folders.values(), ...hostedHomes()]) {
      if (servedAt.read(home) !== url) servedAt.write(home, url);
    }
  }

  readonly locate = (vault: VaultId, caller: Caller): Located => {
    if (this.#url === undefined) throw new OkfError("io", "The hub is starting. Try again.");
    const folder = this.#folders.get(vault);
    const hosted = folder ? undefined : homeAt(hostedDir(vault));
    const related = folder || hosted ? undefined : this.#related(vault);
    // A ticket is no key to a vault that is here already, and it stays unused.
    const ticketed =
      !folder &&
      !related &&
      caller.ticket !== undefined &&
      useTicket(HOSTING, caller.ticket, `${vault} ${caller.writer}`, !hosted);
    const home = folder ?? hosted ?? related ?? (ticketed ? this.#host(vault, this.#url) : undefined);
    if (!home) throw caller.ticket === undefined ? unknownCaller(caller) : badTicket();
    assertKept(home, vault);
    const founder = generations.read(home).successors.find((each) => each.vault === vault)?.founder;
    const serve = ["serve", "--stdio", "--bridge", vault, "--max-vault-size", String(this.#maxBytes)];
    return {
      command: [process.execPath, ...process.execArgv, process.argv[1] ?? "", ...serve, home.dir],
      sponsored: ticketed || founder === caller.writer,
      operator: caller.invite !== undefined && useTicket(vault, caller.invite, caller.writer),
    };
  };

  /** The replica of which `vault` is an earlier or a later generation. */
  #related(vault: VaultId): Home | undefined {
    return [...this.#folders.values(), ...hostedHomes()].find((home) =>
      generations.read(home).successors.some((each) => each.vault === vault || each.of === vault),
    );
  }

  #host(vault: VaultId, url: string): Home {
    const home = createReplica(hostedDir(vault), { bare: true });
    servedAt.write(home, url);
    return home;
  }
}
