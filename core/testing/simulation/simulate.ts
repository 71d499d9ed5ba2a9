import { OkfError } from "../../errors.ts";
import { Catalog } from "../../search/catalog.ts";
import { exchange } from "../replicas.ts";
import { CHECKS } from "./checks.ts";
import { govern, settleAny } from "./decisions.ts";
import { create, EDITS } from "./edits.ts";
import { foldSlowly } from "./oracle.ts";
import { Rogue } from "./rogue.ts";
import { type Device, DISK_FULL, World } from "./world.ts";

const STEPS = 70;
const REFUSALS = ["exists", "forbidden", "invalid-path"];

export const ON_THE_WAY = "no step fails, no forgery is stored, and nobody's text vanishes as they type on";

export interface Outcome {
  readonly seed: number;
  /** By the name of the check. */
  readonly failures: Map<string, unknown>;
  readonly reached: Set<string>;
}

/** One run: devices edit, lose each other, restart and meet again, and then every check is made. */
export async function simulate(seed: number): Promise<Outcome> {
  const world = await World.create(seed);
  const failures = new Map<string, unknown>();
  await play(world).catch((error) => failures.set(ON_THE_WAY, error));
  if (failures.size === 0) {
    const oracle = await foldSlowly(world.keeper);
    await survey(world, oracle);
    for (const [name, check] of Object.entries(CHECKS))
      await check(world, oracle).catch((error) => failures.set(name, error));
  }
  return { seed, failures, reached: world.reached };
}

async function play(world: World): Promise<void> {
  const { dice, devices } = world;
  const everyone = () => devices.map(({ replica }) => replica);
  const rogue = new Rogue(world);
  const governed = dice.oneIn(2);
  const writers = [
    rogue.writer,
    ...everyone()
      .slice(1)
      .map(({ writer }) => writer),
  ];
  await create(world, devices[0]);
  if (governed && !dice.oneIn(4)) await govern(world, [rogue.writer]);
  await exchange(...everyone());

  const neighbour = (device: Device) =>
    dice.pick(devices.filter((other) => other !== device && other.side === device.side));
  const send = async (device: Device, from = neighbour(device)) => from && world.send(from, device);
  const actions = [
    [24, (device: Device) => dice.weighted(EDITS)(world, device)],
    [16, send],
    [3, (device: Device) => settleAny(world, device)],
    [1, (device: Device) => world.restart(device)],
    [1, async () => devices.forEach((device) => (device.side = Number(dice.oneIn(3))))],
    [governed ? 2 : 0, () => govern(world, writers)],
    [governed ? 4 : 0, (device: Device) => rogue.act(device)],
  ] as const;
  for (let step = 0; step < STEPS; step++) {
    const device = dice.pick(devices);
    const { store } = device.replica.ports;
    store.failing = dice.oneIn(40);
    await dice
      .weighted(actions)(device)
      .catch((error) => {
        if (error === DISK_FULL) world.reach("failed commit");
        else if (error instanceof OkfError && REFUSALS.includes(error.code))
          world.reach(`refused as ${error.code}`);
        else throw error;
      });
    store.failing = false;
    // Fills the caches, which must not outlive what they describe.
    if (step === STEPS - 10)
      await Promise.all([device.replica.pages.viewHash(), Catalog.of(world.keeper).update()]);
  }
  await exchange(...everyone());
  await world.offer(devices[0], rogue.records);
  await exchange(...everyone());
}

async function survey(world: World, oracle): Promise<void> {
  const { pages } = world.keeper;
  for (const { kind } of await pages.flags()) world.reach(kind);
  for (const { verdict, flag } of await pages.audit())
    world.reach(verdict ? `verdict ${verdict}` : `flag ${flag}`);
  for (const [id, { revisions, attachment }] of oracle.pages) {
    if (revisions.merged(attachment).shown.length > 1) world.reach("merge");
    if (revisions.crissCross) world.reach("criss-cross merge");
    for (const { kind } of await pages.history(id)) world.reach(`op ${kind}`);
  }
}

/** In how many of the runs each situation came up. */
export function tally(outcomes: Iterable<Outcome>): Map<string, number> {
  const runs = new Map<string, number>();
  for (const { reached } of outcomes)
    for (const situation of reached) runs.set(situation, (runs.get(situation) ?? 0) + 1);
  return runs;
}
