/** Saves until the hub's disk is full, several times over. Its argument is a small file system, which it fills. */
import { mkdtempSync, rmSync, statfsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { figure, numbers, stage } from "./stage.ts";
import { thinDevices } from "./thin-device.ts";

const MIB = 2 ** 20;
const { rounds, writers } = numbers({ rounds: 5, writers: 4 });

await figure(async (defer) => {
  const { blocks, bsize } = statfsSync(process.argv[2] ?? ".");
  if (blocks * bsize > 64 * MIB) throw new Error("Name a file system of 16 to 64 MiB that this may fill.");
  const dir = mkdtempSync(join(process.argv[2], "okfhub-"));
  defer(() => rmSync(dir, { recursive: true }));
  const hub = await stage(defer, writers, join(dir, "vault"));
  const all = await thinDevices(hub, writers, Math.ceil((rounds * 1500) / writers));
  const causes = new Set();
  let refusals = 0;
  for (let round = 0; round <= rounds; round++) {
    await Promise.all(all.map((device) => device.connect()));
    const room = round < rounds ? MIB / 2 : Infinity;
    writeFileSync(join(dir, "ballast"), new Uint8Array(Math.max(0, statfsSync(dir).bavail * bsize - room)));
    const saveAll = async (device) => {
      while (device.next) await device.save();
    };
    for (const { reason } of await Promise.allSettled(all.map(saveAll))) {
      if (reason && ++refusals) causes.add(reason.message.replace(dir, "…"));
    }
    rmSync(join(dir, "ballast"));
  }
  const [lost, unsent] = [
    all.reduce((sum, device) => sum + device.lost, 0),
    all.filter(({ next }) => next).length,
  ];
  const acknowledged = all.reduce((sum, device) => sum + device.acknowledged, 0);
  const sound = await hub.isSound();
  return {
    rounds,
    refusals,
    causes: [...causes],
    acknowledged,
    lost,
    unsent,
    sound,
    ok: refusals > 0 && lost + unsent === 0 && sound,
  };
});
