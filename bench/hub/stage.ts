/** A real hub with one vault, and keys that are admitted to it. */
import { readFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { createVault } from "../../cli/replica/create.ts";
import { computer, type Defer } from "../../cli/testing/computer.ts";
import { signerFromSeed } from "../../core/log/keys.ts";
import { type Signer, systemRandom } from "../../core/ports.ts";
import { deliver, newReplica } from "../../core/testing/replicas.ts";
import { admissionOp } from "../../core/governance/ops.ts";

/** `--name <number>` for each default. */
export function numbers<Names extends Record<string, number>>(defaults: Names): Names {
  const options = Object.fromEntries(
    Object.keys(defaults).map((name) => [name, { type: "string" as const }]),
  );
  const { values } = parseArgs({ options, allowPositionals: true });
  return {
    ...defaults,
    ...Object.fromEntries(Object.entries(values).map(([name, text]) => [name, Number(text)])),
  };
}

/** Prints what `measure` returns as JSON, and cleans up. The exit code is 1 unless its `ok` is true. */
export async function figure(measure: (defer: Defer) => Promise<{ ok: boolean }>): Promise<never> {
  const cleanUps = [];
  try {
    const result = await measure((cleanUp) => void cleanUps.unshift(cleanUp));
    console.log(
      JSON.stringify(
        result,
        (_, value) => (typeof value === "number" ? Math.round(value * 10) / 10 : value),
        2,
      ),
    );
    process.exitCode = result.ok ? 0 : 1;
  } catch (error) {
    console.error(error);
    process.exitCode = 1;
  }
  for (const cleanUp of cleanUps) await cleanUp();
  process.exit();
}

export async function stage(defer: Defer, devices: number, where?: string) {
  const cli = computer(defer);
  const dir = where ?? cli.path("vault");
  const { replica: keeper, vault } = await createVault(dir, { bare: true, founder: "operator" });
  const seeds = Array.from({ length: devices }, () => systemRandom(32));
  const signers: Signer[] = await Promise.all(seeds.map(signerFromSeed));
  await keeper.govern(() =>
    signers.map(({ publicKey }, index) =>
      admissionOp({ publicKey, name: `device ${index}`, role: "writer" }),
    ),
  );
  const founded = await newReplica();
  await deliver(keeper, founded);
  await keeper.close();

  let [running, port, child] = [undefined, 0, undefined];
  async function start() {
    running = cli.start("--json", "up", dir, "--port", String(port), "--no-invite", "--log", "info");
    ({ port } = await running.event("ready"));
    const started = running;
    void (async () => {
      for (;;) child = (await started.event("vault-started")).pid;
    })().catch(() => undefined);
  }
  await start();
  return {
    ...{ cli, dir, vault, seeds, signers, founded, start },
    url: `http://127.0.0.1:${port}`,
    stop: (signal?: NodeJS.Signals) => running.stop(signal),
    pids: () => ({ bridge: running.child.pid, child }),
    /** Stops the hub, and verifies every signature and chain and the view. */
    async isSound() {
      await running.stop();
      return (await cli.run("-C", dir, "check", "--store")).code === 0;
    },
  };
}

export type Stage = Awaited<ReturnType<typeof stage>>;

/** From Linux's /proc. `privateMb` leaves out the store's file, which is mapped and which the system can drop. */
export function usageOf(pid: number) {
  const status = readFileSync(`/proc/${pid}/status`, "utf8");
  const megabytes = (name: string) => Number(new RegExp(`${name}:\\s*(\\d+)`).exec(status)[1]) / 1024;
  const [user, system] = readFileSync(`/proc/${pid}/stat`, "utf8").split(") ")[1].split(" ").slice(11, 13);
  return {
    peakMb: megabytes("VmHWM"),
    privateMb: megabytes("RssAnon"),
    cpuSeconds: (Number(user) + Number(system)) / 100,
  };
}

/** Returns a function that says what share of a core each process has used since. */
export function cpuMeter(hub: Stage) {
  const pids = { ...hub.pids(), devices: process.pid };
  const read = () => Object.values(pids).map((pid) => usageOf(pid).cpuSeconds);
  const [before, began] = [read(), performance.now()];
  return () => {
    const [after, seconds] = [read(), (performance.now() - began) / 1000];
    return Object.fromEntries(
      Object.keys(pids).map((name, at) => [name, (100 * (after[at] - before[at])) / seconds]),
    );
  };
}

export const percentile = (values: number[], share: number) =>
  values.toSorted((left, right) => left - right)[Math.ceil(values.length * share) - 1];
