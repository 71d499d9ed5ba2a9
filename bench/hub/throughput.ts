/** Writers that each save again as soon as the hub has acknowledged: how many durable saves a second it takes. */
import { homeAt } from "../../cli/replica/home.ts";
import { withReplica } from "../../cli/replica/open.ts";
import { cpuMeter, figure, numbers, percentile, stage } from "./stage.ts";
import { thinDevices } from "./thin-device.ts";

/** `window`: how many saves each writer has on their way at once. */
const { writers, saves, window } = numbers({ writers: 16, saves: 50_000, window: 8 });

await figure(async (defer) => {
  const hub = await stage(defer, writers);
  const all = await thinDevices(hub, writers, Math.ceil(saves / writers));
  const commits = () =>
    withReplica(homeAt(hub.dir), ({ ports }) => ports.store.read(async ({ version }) => version));
  await Promise.all(all.map((device) => device.connect()));
  const [before, began, cpu, latencies] = [await commits(), performance.now(), cpuMeter(hub), []];
  async function saveAll(device) {
    while (device.next) {
      const sent = performance.now();
      await device.save();
      latencies.push(performance.now() - sent);
    }
  }
  await Promise.all(all.flatMap((device) => Array.from({ length: window }, () => saveAll(device))));
  const [seconds, cpuPercent] = [(performance.now() - began) / 1000, cpu()];
  return {
    ...{ writers, window, saves: latencies.length },
    savesPerSecond: latencies.length / seconds,
    savesPerCommit: latencies.length / ((await commits()) - before),
    p50Ms: percentile(latencies, 0.5),
    p99Ms: percentile(latencies, 0.99),
    cpuPercent,
    ok: await hub.isSound(),
  };
});
