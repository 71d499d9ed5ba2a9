import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { toUtf8 } from "../core/bytes.ts";
import { OkfError } from "../core/errors.ts";
import type { VaultId } from "../core/ids.ts";
import type { ByteStream } from "../core/ports.ts";
import { Channels } from "../core/sync/channels.ts";
import type { Visit } from "../core/sync/login.ts";
import type { Hub, Located } from "./hub.ts";
import { streamOfPipes } from "./streams.ts";

interface Running {
  readonly channels: Channels;
  readonly stop: () => Promise<void>;
  visitors: number;
  idle?: NodeJS.Timeout;
}

/** One process for each vault that has visitors. One that fails takes only its own visitors' sockets with it. */
export class VaultProcesses {
  readonly #hub: Hub;
  readonly #running = new Map<VaultId, Running>();
  readonly #resting = new Set<VaultId>();
  readonly #stopping = new Set<Promise<void>>();

  constructor(hub: Hub) {
    this.#hub = hub;
  }

  /** Runs `body` with a channel to the vault's process, which is started if need be. */
  async visit(
    visit: Visit,
    command: Located["command"],
    body: (channel: ByteStream) => Promise<void>,
  ): Promise<void> {
    if (this.#resting.has(visit.vault))
      throw new OkfError("io", "The hub is restarting this vault. Try again.");
    const running = this.#running.get(visit.vault) ?? this.#start(visit.vault, command);
    clearTimeout(running.idle);
    running.visitors++;
    const channel = running.channels.open(toUtf8(JSON.stringify(visit)));
    try {
      await body(channel);
    } finally {
      channel.close();
      if (--running.visitors === 0)
        running.idle = setTimeout(() => void running.stop(), this.#hub.limits.idleMs).unref();
    }
  }

  async close(): Promise<void> {
    await Promise.all([...this.#stopping, ...[...this.#running.values()].map(({ stop }) => stop())]);
  }

  #start(vault: VaultId, [program, ...args]: Located["command"]): Running {
    const { log, metrics, limits } = this.#hub;
    // In a group of its own, so that Ctrl+C reaches the hub alone. It ends when its stdin does.
    const child = spawn(program, args, { detached: true, windowsHide: true });
    const complain = (message: string) => log({ event: "vault-error", level: "error", vault, message });
    child.on("error", ({ message }) => complain(message));
    createInterface(child.stderr).on("line", complain);
    const carrier = streamOfPipes(child.stdout, child.stdin);
    const forget = () => this.#running.get(vault) === running && this.#running.delete(vault);

    const exited = new Promise<void>((resolve) => {
      child.on("close", (code, signal) => {
        const failed = forget();
        metrics.add("vault_processes", -1);
        log({
          event: failed ? "vault-failed" : "vault-stopped",
          level: failed ? "error" : "info",
          vault,
          exit: signal ?? code ?? 0,
        });
        if (failed) {
          metrics.add("vault_failures_total");
          this.#resting.add(vault);
          setTimeout(() => this.#resting.delete(vault), limits.restartMs).unref();
        }
        resolve();
      });
    });
    const running: Running = {
      channels: new Channels(carrier),
      visitors: 0,
      stop: async () => {
        forget();
        carrier.close();
        const overdue = setTimeout(() => child.kill("SIGKILL"), limits.graceMs);
        this.#stopping.add(exited);
        await exited;
        this.#stopping.delete(exited);
        clearTimeout(overdue);
      },
    };
    running.channels.run().catch((error: unknown) => {
      complain(String(error));
      child.kill("SIGKILL");
      child.stdout.destroy();
    });
    this.#running.set(vault, running);
    metrics.add("vault_processes");
    log({ event: "vault-started", level: "info", vault, pid: child.pid });
    return running;
  }
}
