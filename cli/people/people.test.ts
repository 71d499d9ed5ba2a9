import { cpSync } from "node:fs";
import { expect, test } from "vitest";
import { eventually, runningHub } from "../hub/testing/hub.ts";
import { readFiles, sandbox } from "../testing/sandbox.ts";

async function joined(invite: string) {
  const cli = sandbox();
  await cli.json("join", invite, ".");
  return { ...cli, files: () => readFiles(cli.dir) };
}

test("an agent is reviewed, confined, undone and removed from an admin's own computer", async () => {
  const hub = await runningHub({ "plan.md": "One.\n\nTwo.\n\nThree.\n", "doomed.md": "Old.\n" });
  const admin = await joined(await hub.invite("--role", "admin", "--name", "admin"));
  const agent = await joined((await admin.json("invite", "--agent", "--name", "scribe", "--review")).invite);

  agent.write({ "plan.md": "One, by the agent.\n\nTwo.\n\nThree.\n", "slop.md": "Slop.\n" });
  await agent.json("sync");
  expect((await agent.run("review", "accept", "--all")).code).toBe(1);
  await admin.json("sync");
  const { review } = await admin.json("review");
  expect(review).toMatchObject([{ path: "plan.md", author: "scribe", kind: "review" }, { path: "slop.md" }]);
  expect((await admin.run("review", "show", "plan")).stdout).toContain("-One.\n+One, by the agent.\n");
  await admin.json("review", "accept", review[0].id);
  await admin.json("review", "decline", "--by", "scribe");
  expect(await admin.json("policy", "scribe", "--no-review", "--namespace", "plan.md")).toMatchObject({
    pending: false,
    review: false,
    namespaces: ["plan.md"],
  });
  await eventually(() => hub.files()["plan.md"]).toContain("by the agent");

  // It has not heard of its confinement.
  agent.write({ "plan.md": "One, by the agent.\n\nTwo, wrongly.\n\nThree.\n", "doomed.md": "Outside.\n" });
  await agent.json("sync");
  admin.write({ "plan.md": "One, by the agent.\n\nTwo.\n\nThree, by the admin.\n" });
  await admin.json("sync");
  expect((await admin.json("review")).review).toMatchObject([{ path: "doomed.md", kind: "namespace" }]);
  expect((await admin.json("undo", "scribe", "--since", "1h")).pages).toContain("plan.md");
  expect(admin.files()["plan.md"]).toContain("Two.\n\nThree, by the admin.\n");
  expect(admin.files()).toMatchObject({ "doomed.md": "Old.\n" });

  expect((await agent.run("remove-writer", "admin")).stderr).toContain("Only an admin");
  await admin.json("remove-writer", "scribe");
  expect((await agent.run("sync")).stderr).toContain("removed from the vault");
  const { members } = await hub.json("writers");
  expect(members.map(({ name, removed }) => [name, removed])).toEqual([
    ["admin", false],
    ["owner", false],
    ["scribe", true],
  ]);

  await hub.process.stop();
  expect(await admin.json("policy", "admin", "--name", "offline admin")).toMatchObject({ pending: true });
});

test("a key's held changes count once add-writer admits it", async () => {
  const [owner, guest] = [sandbox(), sandbox()];
  owner.write({ "wiki/a.md": "A.\n" });
  await owner.json("init", "wiki");
  // A copy on another computer has a key of its own, which the vault has never met.
  cpSync(owner.path("wiki"), guest.path("wiki"), { recursive: true });
  guest.write({ "wiki/b.md": "B.\n" });
  await guest.json("-C", "wiki", "ingest");
  await owner.json("-C", "wiki", "sync", guest.path("wiki"));
  const { waiting } = await owner.json("-C", "wiki", "writers");
  expect([waiting, readFiles(owner.path("wiki"))["b.md"]]).toEqual([
    [{ writer: expect.any(String), ops: 1 }],
    undefined,
  ]);
  await owner.json("-C", "wiki", "add-writer", waiting[0].writer.slice(0, 8), "--name", "guest");
  expect(readFiles(owner.path("wiki"))["b.md"]).toBe("B.\n");
});
