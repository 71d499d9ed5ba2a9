/**
 * Whole replicas, on disk, flood a few shared pages with edits and tags over links that break every few seconds. One
 * more is cut off for two minutes in every three, and at the end. Then all links heal.
 */
import { setTimeout as sleep } from "node:timers/promises";
import { connectSocket } from "../../cli/remotes/socket.ts";
import { createHome } from "../../cli/replica/home.ts";
import { openWith } from "../../cli/replica/open.ts";
import { parseFile } from "../../core/okf/file.ts";
import { Link } from "../../core/sync/link.ts";
import { logIn, socketUrl } from "../../core/sync/login.ts";
import { opsBeyond } from "../../core/sync/marks.ts";
import { deliver } from "../../core/testing/replicas.ts";
import { figure, numbers, stage, usageOf } from "./stage.ts";

/** `rate`: saves a second of all writers together, if the machine can. */
const { minutes, writers, rate, pages } = numbers({ minutes: 22, writers: 3, rate: 100, pages: 30 });
const SAMPLES = 11;

await figure(async (defer) => {
  const hub = await stage(defer, writers + 1);
  const end = performance.now() + minutes * 60_000;
  const left = () => end - performance.now();
  const isCutOff = () => left() > 0 && left() % 180_000 < 120_000;
  let breaks = 0;

  async function peer(seed: Uint8Array, index: number) {
    const replica = await openWith(createHome(hub.cli.path(`${index}`), true), { seed });
    await deliver(hub.founded, replica);
    async function connect() {
      if (index === writers && isCutOff()) throw new Error("The link is down.");
      const { url, vault } = hub;
      const socket = await connectSocket(socketUrl(url, vault));
      const cut = performance.now() + 500 + ((++breaks * 7919) % 5000);
      async function* breaking() {
        for await (const bytes of socket.incoming) {
          const isBroken = performance.now() > cut && left() > 0;
          yield isBroken ? bytes.subarray(0, bytes.length >> 1) : bytes;
          if (isBroken) throw new Error("The link broke.");
        }
      }
      return logIn({ ...socket, incoming: breaking() }, { signer: replica.ports.signer, hub: url, vault });
    }
    const link = new Link(replica, { connect, verifyEach: true });
    defer(() => link.close().then(() => replica.close()));
    return { replica, link };
  }
  const peers = await Promise.all(hub.seeds.map(peer));

  /** Each writer rewrites its own paragraph of a page, and swaps its own tag. */
  async function flood({ replica }, index: number) {
    const paragraphs = Array.from({ length: writers }, (_, each) => `Writer ${each} says 0.\n`).join("\n");
    const blank = parseFile(`---\ntype: Note\n---\n${paragraphs}`).content;
    let saves = 0;
    for (const began = performance.now(); left() > 0; saves++) {
      const [id, path] = [(saves % pages).toString(16).padStart(8, "0"), `${saves % pages}.md`];
      await replica.change(async (draft) => {
        const page = await draft.get(id);
        if (!page) return draft.create({ id, path, content: blank });
        const others =
          page.fields
            .find(({ key }) => key === "tags")
            ?.entries.filter((tag) => !tag.includes(`w${index}-`)) ?? [];
        const body = page.body.replace(new RegExp(`(?<=Writer ${index} says )\\d+`), saves);
        const tags = [...others, `"w${index}-${saves % 7}"`].join(", ");
        return draft.save(page, parseFile(`---\ntype: Note\ntags: [${tags}]\n---\n${body}`).content);
      });
      await sleep(began + (1000 * saves * writers) / rate - performance.now());
    }
    return saves;
  }
  const flooding = Promise.all(peers.slice(0, writers).map(flood));
  const memory = { replicasHeapMb: [], bridgeMb: [], childMb: [] };
  for (let sample = SAMPLES - 1; sample >= 0; sample--) {
    await Promise.race([flooding, sleep(left() - (sample * minutes * 60_000) / SAMPLES)]);
    memory.replicasHeapMb.push(process.memoryUsage().heapUsed / 2 ** 20);
    memory.bridgeMb.push(usageOf(hub.pids().bridge).privateMb);
    memory.childMb.push(usageOf(hub.pids().child).privateMb);
  }
  const saves = (await flooding).reduce((sum, count) => sum + count);
  const lagOps = opsBeyond(peers[0].replica.log.heads, peers[writers].replica.log.heads);
  const agree = () => new Set(peers.map(({ replica }) => replica.log.frontier.join())).size === 1;
  while (!agree() && left() > -300_000) await sleep(50);
  const convergedSeconds = -left() / 1000;
  const hashes = await Promise.all(peers.map(({ replica }) => replica.pages.viewHash()));
  hashes.push((await hub.cli.json("-C", hub.dir, "status")).viewHash);
  return { minutes, saves, breaks, ...memory, lagOps, convergedSeconds, ok: new Set(hashes).size === 1 };
});
