import { verifyPage } from "../../core/intents/verify.ts";
import { revIn, Stage, sync } from "../stage.ts";

const THREAD = "threads/slow-checkout.md";
const RFC = "rfcs/move-the-export.md";
const LOCK_TIMEOUT = "[lock timeout](/concepts/lock-timeout.md)";
const POOL = "[connection pool](/concepts/connection-pool.md)";

/** Three scripted agents look into an invented incident. */
export async function agentSession() {
  const stage = new Stage();
  const hub = await stage.found("Slow checkout", "on-call");
  const tracer = await stage.agent(hub, "tracer", { namespaces: ["findings", "threads"] });
  const analyst = await stage.agent(hub, "analyst");
  const drafter = await stage.agent(hub, "drafter", { review: true });
  const agents = [tracer, analyst, drafter].map(({ replica }) => replica);
  const replace = async (agent: typeof tracer, read: string, old: string, text: string) =>
    agent.call("edit", { page: THREAD, action: "replace_text", rev: revIn(read), old, text });
  const reply = (agent: typeof tracer, text: string) =>
    agent.call("edit", { page: THREAD, action: "append", section: "Discussion", text });

  stage.heading("Together: a thread is opened");
  const opened = await analyst.call("create", {
    path: THREAD,
    type: "Thread",
    title: "Why is checkout slow at night?",
    text: "# Summary\n\nThe cause is unknown.\n\n# Discussion\n\n- analyst: p99 rises from 0.3 s to 9 s at about 02:00.",
  });
  await sync(hub, ...agents);
  const read = await tracer.call("read", { page: THREAD });

  stage.heading("Partitioned: tracer reaches nobody");
  await tracer.call("create", {
    path: "findings/orders-lock.md",
    type: "Finding",
    title: "Slow requests wait for a lock on orders",
    text: `Every slow trace waits on the orders table until the ${LOCK_TIMEOUT}, and keeps its place in the ${POOL}.`,
  });
  await replace(tracer, read, "unknown", "a lock on orders");
  await reply(tracer, "- tracer: the time goes to [one lock](/findings/orders-lock.md).");
  await tracer.call("create", { path: "determinations/guess.md", type: "Determination" });

  await analyst.call("create", {
    path: "findings/nightly-export.md",
    type: "Finding",
    title: "The export starts at 02:00",
    text: `It reads all orders in one transaction, which lasts longer than the ${LOCK_TIMEOUT}.`,
  });
  await replace(analyst, opened, "unknown", "the nightly export");
  await reply(analyst, "- analyst: that is when [the export](/findings/nightly-export.md) runs.");
  await sync(hub, analyst.replica, drafter.replica);

  stage.heading("Healed: the findings merge, and one sentence conflicts");
  await sync(hub, ...agents);
  await analyst.call("status");
  const [, id] = /id="(\w+)"/.exec(await analyst.call("resolve", { page: THREAD })) ?? [];
  await analyst.call("resolve", { page: THREAD, keep: "both", id, note: "Both findings hold" });

  stage.heading("From thread to document");
  await analyst.call("edit", {
    page: THREAD,
    action: "replace_all",
    rev: revIn(await analyst.call("read", { page: THREAD })),
    text:
      "---\ntype: Determination\ntitle: The nightly export blocks checkout\n---\n" +
      "[The export](/findings/nightly-export.md) holds a lock on orders from 02:00, and\n" +
      "[checkout waits for it](/findings/orders-lock.md). The discussion is in this page's history.\n",
    note: "State the conclusion",
  });
  await analyst.call("move", { from: THREAD, to: "determinations/" });
  await sync(hub, ...agents);

  stage.heading("An agent under review proposes, and a person decides");
  await drafter.call("create", {
    path: RFC,
    type: "RFC",
    title: "Run the export on a read replica",
    fields: { status: "draft" },
    text:
      "Since [the export blocks checkout](/determinations/slow-checkout.md), point it at a read replica.\n" +
      `That needs no change to the ${LOCK_TIMEOUT} or the ${POOL}. Update the [runbook](/concepts/export-runbook.md).`,
  });
  await sync(hub, drafter.replica);
  stage.pass(30);
  for (const flag of await hub.pages.flags()) {
    if (flag.kind !== "proposal") continue;
    await hub.change((draft) => draft.accept(flag.proposed.id, flag.by));
    stage.say(`on-call accepts ${flag.proposed.path}`);
  }
  const { by } = await verifyPage(hub, await hub.pages.at("determinations/slow-checkout.md"));
  stage.say(`on-call verifies the determination as ${by}`);
  await sync(hub, ...agents);

  stage.heading("What is left to write");
  await tracer.call("wanted");
  await tracer.call("history", { page: "slow-checkout" });
  const views = new Set(await Promise.all([hub, ...agents].map(({ pages }) => pages.viewHash())));
  stage.say(
    `\nDistinct views among the 4 replicas: ${views.size}. Open flags: ${(await hub.pages.flags()).length}.`,
  );
  return stage.output(hub);
}
