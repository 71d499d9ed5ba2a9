import { readFileSync } from "node:fs";
import { join } from "node:path";
import { undoWriters } from "../../core/change/undo.ts";
import { revIn, Stage, sync } from "../stage.ts";

/** Files a model's answers, good and bad, and then tries in three ways to lose them. */
export async function slopArchive(dir: string) {
  const stage = new Stage();
  const archive = await stage.found("Slop archive", "archivist");
  const model = await stage.agent(archive, "chat-model/1", { namespaces: ["answers"] });
  const tidier = await stage.agent(archive, "tidier");
  const everybody = () => sync(archive, model.replica, tidier.replica);
  const revOf = async (agent: typeof model, page: string) => revIn(await agent.call("read", { page }));

  stage.heading("Each answer is filed under its model's signature");
  for (const { path, prompt, answer } of JSON.parse(readFileSync(join(dir, "answers.json"), "utf8"))) {
    await model.call("create", { path, type: "Model Output", title: prompt, text: answer });
  }
  await everybody();

  stage.heading("A correction replaces nothing");
  stage.pass(24 * 60);
  await model.call("edit", {
    page: "leap-years",
    action: "replace_text",
    rev: await revOf(model, "leap-years"),
    old: "four.",
    text: "four, except the centuries that are not divisible by 400.",
    note: "1900 was no leap year",
  });
  await model.call("history", { page: "leap-years", diffs: true });

  stage.heading("A deleted answer can still be read");
  await model.call("delete", { page: "http-418", rev: await revOf(model, "http-418"), note: "Made up" });
  await everybody();
  await tidier.call("read", { page: "http-418" });

  stage.heading("An agent wipes the rest, and one step undoes it");
  const before = archive.ports.clock.now();
  for (const page of ["leap-years", "utf-8"]) {
    await tidier.call("edit", {
      page,
      action: "replace_all",
      rev: await revOf(tidier, page),
      text: "Tidied.\n",
    });
  }
  await everybody();
  stage.pass(10);
  const { pages } = await undoWriters(archive, [tidier.replica.writer], before);
  stage.say(`archivist undoes the changes of tidier to ${pages.length} pages`);
  await everybody();
  await model.call("history", { page: "utf-8" });
  return stage.output(archive);
}
