/** Many devices on one vault, some of them saving once a second: the time from a save until everyone has it. */
import { setTimeout as sleep } from "node:timers/promises";
import { cpuMeter, figure, numbers, percentile, stage, usageOf } from "./stage.ts";
import { thinDevices } from "./thin-device.ts";

const { devices, writers, seconds } = numbers({ devices: 1000, writers: 50, seconds: 60 });

await figure(async (defer) => {
  const hub = await stage(defer, devices);
  const all = await thinDevices(hub, writers, seconds);
  const [travelling, latencies] = [new Map(), []];
  for (const device of all) {
    device.onRecord = ({ id }) => {
      const save = travelling.get(id);
      if (--save.lacking === 0) latencies.push(performance.now() - save.due);
    };
  }
  const connecting = performance.now();
  for (let at = 0; at < devices; at += 100)
    await Promise.all(all.slice(at, at + 100).map((device) => device.connect()));
  const [began, cpu] = [performance.now(), cpuMeter(hub)];
  await Promise.all(
    all.slice(0, writers).map(async (device, index) => {
      const saves = [];
      for (let second = 0; second < seconds; second++) {
        // Timed from when it was due, so that a stall here counts too.
        const due = began + 1000 * (second + index / writers);
        await sleep(due - performance.now());
        travelling.set(device.next.id, { due, lacking: devices - 1 });
        saves.push(device.save());
      }
      await Promise.all(saves);
    }),
  );
  const cpuPercent = cpu();
  for (let waited = 0; latencies.length < travelling.size && waited < 300; waited++) await sleep(100);
  const [bridge, child] = Object.values(hub.pids()).map((pid) => usageOf(pid).peakMb);
  await hub.stop();
  return {
    ...{ devices, writers, saves: travelling.size, reachedEveryone: latencies.length },
    connectAllSeconds: (began - connecting) / 1000,
    p50Ms: percentile(latencies, 0.5),
    p99Ms: percentile(latencies, 0.99),
    peakMb: { bridge, child, total: bridge + child },
    cpuPercent,
    ok: latencies.length === travelling.size,
  };
});
