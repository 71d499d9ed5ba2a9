import { expect, onTestFinished, test, vi } from "vitest";
import { digest, noise } from "../../core/sync/testing/vaults.ts";
import { Dice } from "../../core/testing/simulation/dice.ts";
import { startHub } from "../../e2e/testing/hub.ts";
import { readFiles } from "../testing/sandbox.ts";
import { withFakeSsh } from "./testing/places.ts";
import { faultProxy } from "./testing/proxy.ts";

const PATIENCE = { timeout: 40_000, interval: 100 };

test(
  "real processes behind a fault proxy converge: clean, lossy and partitioned",
  { timeout: 150_000 },
  async () => {
    const dice = new Dice(1);
    const proxy = await faultProxy();
    const hub = await startHub(
      onTestFinished,
      { "first.md": "First\n" },
      { args: ["--public-url", `http://127.0.0.1:${proxy.port}`] },
    );
    proxy.target = hub.port;
    const box = withFakeSsh();
    // Two folders reach the hub's bridge through the proxy. The third reaches its store by SSH, beside the bridge.
    box.env.OKFHUB_CONFIG_DIR = hub.cli.env.OKFHUB_CONFIG_DIR;
    const urls = { one: await hub.invite(), two: await hub.invite(), three: `host:${hub.dir}` };
    const names = Object.keys(urls);
    await Promise.all(names.map((name) => box.json("join", urls[name], name)));
    const watches = names.map((name) => box.start("--json", "-C", name, "watch"));
    await Promise.all(watches.map((watch) => watch.event("synced")));

    const expected = { "first.md": digest(Buffer.from("First\n")) };
    function edit(phase: string) {
      for (const name of names) {
        const files = {
          [`${phase}-${name}.md`]: `From ${name}\n`,
          [`${phase}-${name}.bin`]: noise(700_000, phase + name),
        };
        for (const [path, bytes] of Object.entries(files)) {
          box.write({ [`${name}/${path}`]: bytes });
          expected[path] = digest(Buffer.from(bytes));
        }
      }
    }
    const digests = (dir: string) =>
      Object.fromEntries(
        Object.entries(readFiles(dir, "latin1")).map(([path, text]) => [
          path,
          digest(Buffer.from(text, "latin1")),
        ]),
      );
    const dirs = [hub.dir, ...names.map((name) => box.path(name))];
    const converged = () =>
      vi.waitFor(() => dirs.forEach((dir) => expect(digests(dir)).toMatchObject(expected)), PATIENCE);

    edit("clean");
    await converged();

    proxy.partition();
    await Promise.all(watches.slice(0, 2).map((watch) => watch.event("offline")));
    edit("apart");
    await vi.waitFor(() => expect(digests(hub.dir)).toHaveProperty(["apart-three.bin"]), PATIENCE);
    expect(digests(hub.dir)).not.toHaveProperty(["apart-one.md"]);
    proxy.allowance = () => 400_000 + dice.below(1_500_000);
    proxy.isPartitioned = false;
    await converged();

    edit("lossy");
    await converged();
    expect(proxy.cuts).toBeGreaterThan(3);

    const ended = await Promise.all(watches.map((watch) => watch.stop()));
    expect(ended.map(({ code, stdout }) => [code, stdout.match(/"event":"(error|rejected)".*/g)])).toEqual(
      Array(3).fill([0, null]),
    );
    const views = await Promise.all(dirs.map(async (dir) => (await box.json("-C", dir, "status")).viewHash));
    expect(new Set(views).size).toBe(1);
  },
);
