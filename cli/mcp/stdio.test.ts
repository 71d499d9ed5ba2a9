import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { sandbox } from "../testing/sandbox.ts";
import { connectClient, revIn } from "./testing/client.ts";

const PLAN = "---\ntype: Plan\n---\n# Goals\n\nNone yet.\n\n# Risks\n\nNone known.\n\n# Log\n\n- started\n";
const EVENTUALLY = { timeout: 30_000 };

async function connect(...args) {
  const agent = await connectClient(...args);
  onTestFinished(() => agent.client.close());
  return agent;
}

async function withVault() {
  const box = sandbox();
  box.write({ "wiki/plan.md": PLAN });
  await box.json("init", "wiki");
  return box;
}

test("two agents on real clients edit one page at once, and all of it reaches the file", async () => {
  const box = await withVault();
  const planner = await connect(await box.json("-C", "wiki", "mcp", "planner", "--setup"));
  const modern = { versionNegotiation: { mode: "auto" } };
  const critic = await connect(await box.json("-C", "wiki", "mcp", "--setup"), "critic", modern);
  expect((await planner.client.listTools()).tools.map(({ name }) => name)).toContain("set_fields");

  async function work({ call }, section, name) {
    let rev = revIn(await call("read", { page: "plan" }));
    for (const round of [1, 2, 3]) {
      const text = `${section} of round ${round}.`;
      rev = revIn(await call("edit", { page: "plan", action: "replace_section", rev, section, text }));
    }
    await call("edit", { page: "plan", action: "append", section: "Log", text: `- ${name} is done` });
  }
  await Promise.all([work(planner, "Goals", "planner"), work(critic, "Risks", "critic")]);

  const whole =
    /Goals of round 3\.\n\n# Risks\n\nRisks of round 3\.\n\n# Log\n\n- started\n(- \w+ is done\n){2}$/;
  for (const { call } of [planner, critic]) {
    await expect.poll(() => call("read", { page: "plan" }), EVENTUALLY).toMatch(whole);
    expect(await call("status")).toContain("Nothing waits for a decision");
  }
  await expect.poll(() => box.read("wiki/plan.md"), EVENTUALLY).toMatch(whole);
  expect(await critic.call("history", { page: "plan" })).toMatch(/^(?=[^]*planner at)(?=[^]*critic at)/);
  await expect(critic.call("read", { path: "plan" })).rejects.toThrow(/page/);
});

test("an invited agent needs no folder, writes while the hub is down, and syncs when it is back", async () => {
  const [box, laptop] = [await withVault(), sandbox()];
  const hub = box.start("--json", "up", "wiki", "--port", "0");
  const { url } = await hub.event("ready");
  const { invite } = await box.json("-C", "wiki", "invite", "--agent", "--name", "scout");
  const { call } = await connect(await laptop.json("mcp", "--setup", "--invite", invite));
  expect(await call("status")).toContain("you: process:scout (writer)");
  await hub.stop();
  await call("edit", { page: "plan", action: "append", text: "- written offline" });
  await box.start("--json", "up", "wiki", "--port", new URL(url).port).event("ready");
  await expect.poll(() => box.read("wiki/plan.md"), EVENTUALLY).toContain("- written offline");
});

test("terms outlast a restart, and are refused where they would not apply", async () => {
  const box = await withVault();
  await box.json("-C", "wiki", "mcp", "scout", "--setup", "--namespace", "findings");
  const { call } = await connect(await box.json("-C", "wiki", "mcp", "--setup"), "Scout");
  await expect(call("edit", { page: "plan", action: "append", text: "x" })).rejects.toThrow("plan.md");
  expect(await box.run("-C", "wiki", "mcp", "--review")).toMatchObject({ code: 2 });
  expect(await box.run("mcp")).toMatchObject({ code: 1, stdout: "" });
});

test("in an encrypted vault, a writer's agent is held until an admin admits it", async () => {
  const box = sandbox();
  box.write({ "wiki/plan.md": PLAN });
  await box.json("init", "wiki", "--encrypted");
  await box.start("--json", "up", "wiki", "--port", "0").event("ready");
  await box.json("join", (await box.json("-C", "wiki", "invite", "--role", "writer")).invite, "copy");
  const { call } = await connect(await box.json("-C", "copy", "mcp", "scout", "--setup"));
  expect(await call("edit", { page: "plan", action: "append", text: "- held" })).toContain("It waits");
  const [, writer] = /okfhub add-writer (\w+)/.exec(await call("status"));
  expect(box.read("wiki/plan.md")).not.toContain("- held");
  await box.json("-C", "wiki", "add-writer", writer, "--agent", "--name", "scout");
  await expect.poll(() => box.read("wiki/plan.md"), EVENTUALLY).toContain("- held");
});

test("an agent whose replica could not be opened works once the cause is gone", async () => {
  const box = await withVault();
  const config = await box.json("-C", "wiki", "mcp", "--setup");
  const obstacle = join(config.mcpServers.okfhub.env.OKFHUB_CONFIG_DIR, "agents");
  writeFileSync(obstacle, "");
  const { call } = await connect(config);
  await expect(call("read", { page: "plan" })).rejects.toThrow(/agents/);
  rmSync(obstacle);
  expect(await call("read", { page: "plan" })).toContain("None yet.");
});
