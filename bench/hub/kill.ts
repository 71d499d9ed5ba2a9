/** Kills the vault's process, the bridge, or both, under write load: is every acknowledged save there afterwards? */
import { setTimeout as sleep } from "node:timers/promises";
import { figure, numbers, stage } from "./stage.ts";
import { thinDevices } from "./thin-device.ts";

const { kills, writers } = numbers({ kills: 200, writers: 4 });
/** At most, between two kills. */
const SAVES_EACH = 25;

await figure(async (defer) => {
  const hub = await stage(defer, writers);
  const all = await thinDevices(hub, writers, kills * SAVES_EACH);
  // A device learns on connecting, before it sends anything again, what the hub still holds.
  async function reconnect(device, attempts = 200) {
    await device.connect().catch(async (error) => {
      if (attempts === 0) throw error;
      await sleep(50);
      await reconnect(device, attempts - 1);
    });
  }
  let cutShort = 0;
  for (let round = 0; round < kills; round++) {
    await Promise.all(all.map((device) => reconnect(device)));
    const { child } = hub.pids();
    let [left, stopping] = [1 + ((round * 7919) % (writers * (SAVES_EACH - 2))), undefined];
    function kill() {
      if (round % 3 !== 1) process.kill(child, "SIGKILL");
      if (round % 3 !== 0) stopping = hub.stop("SIGKILL");
    }
    async function load(device) {
      for (let save = 0; save < SAVES_EACH; save++) {
        await device.save();
        if (--left === 0) kill();
      }
    }
    const outcomes = await Promise.allSettled(all.map(load));
    cutShort += outcomes.filter(({ status }) => status === "rejected").length;
    await Promise.all(all.map((device) => device.closed));
    if (stopping) await stopping.then(hub.start);
  }
  await Promise.all(all.map((device) => reconnect(device)));
  const total = (count) => all.reduce((sum, device) => sum + count(device), 0);
  const [lost, sound] = [total(({ lost }) => lost), await hub.isSound()];
  return {
    kills,
    acknowledged: total(({ acknowledged }) => acknowledged),
    cutShort,
    lost,
    sound,
    ok: lost === 0 && sound,
  };
});
