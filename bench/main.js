import { statSync } from "node:fs";
import { availableParallelism, cpus } from "node:os";
import { resolve } from "node:path";
import { Command, InvalidArgumentError, Option } from "commander";
import { generateCorpus, readCorpus, tenfold } from "./corpus.js";
import { AGENTS } from "./costs/agents.js";
import { APP } from "./costs/app.js";
import { FOLDER } from "./costs/folder.js";
import { VAULT } from "./costs/vault.js";
import { round, summary } from "./figures.js";
import { CLONING } from "./rows/cloning.js";
import { EDITING } from "./rows/editing.js";
import { IMPORTING } from "./rows/importing.js";
import { OPENING } from "./rows/opening.js";
import { SEARCHING } from "./rows/searching.js";
import { Stage } from "./stage.js";

const PEER_ROWS = { ...OPENING, ...CLONING, ...IMPORTING, ...EDITING, ...SEARCHING };
const COST_ROWS = { ...VAULT, ...FOLDER, ...AGENTS, ...APP };
const ROWS = { ...PEER_ROWS, ...COST_ROWS };

function count(text) {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError("Give a whole number above 0.");
  return Number(text);
}

function folder(text) {
  const dir = resolve(process.env.INIT_CWD ?? ".", text);
  if (!statSync(dir, { throwIfNoEntry: false })?.isDirectory())
    throw new InvalidArgumentError("There is no such folder.");
  return dir;
}

const options = new Command("npm run bench --")
  .option("--corpus <dir>", "a folder of Markdown files, which is only read", folder)
  .option("--pages <count>", "the size of the corpus that is generated otherwise", count, 5678)
  .addOption(new Option("--only <id...>", "run these rows").choices(Object.keys(ROWS)))
  .option(
    "--runs <count>",
    "runs of each side of a row (default: 5, or fewer for slow and steady rows)",
    count,
  )
  .option("--costs", "run the rows that have no peer, in place of those that have")
  .option("--json", "print the rows as JSON")
  .parse()
  .opts();

async function measure(id, stage) {
  const { prepare, runs = 5, against, unit, target } = ROWS[id];
  const sides = await prepare(stage);
  const samples = { ours: [], reference: [] };
  for (let run = 0; run < (options.runs ?? runs); run++) {
    for (const side of run % 2 ? ["reference", "ours"] : ["ours", "reference"]) {
      const taken = [await sides[side]()].flat();
      samples[side].push(...taken);
      console.error(
        `${id}: run ${run + 1}, ${side === "ours" ? "okfhub" : against}: ${round(summary(taken).median)} ${unit}`,
      );
    }
  }
  const [ours, reference] = [summary(samples.ours), summary(samples.reference)];
  return {
    ...{
      id,
      ours: round(ours.median),
      reference: round(reference.median),
      ratio: round(ours.median / reference.median),
    },
    ...{ target, unit, against, spread: { ours: ours.spread, reference: reference.spread }, ...stage.beside },
  };
}

function lineOf({ id, ours, reference, ratio, target, unit, against, spread, error, ...beside }) {
  if (error) return `| \`${id}\` | failed | | | |`;
  const figure = (median, quartiles) => `${median} ${unit} (${quartiles.join("–")})`;
  const notes = Object.entries(beside).map(([name, value]) => `; ${name} ${round(value)}`);
  const cells = [
    figure(ours, spread.ours) + notes.join(""),
    `${against}: ${figure(reference, spread.reference)}`,
  ];
  return `| \`${id}\` | ${cells.join(" | ")} | ${ratio} | ${target ?? ""}${ratio > target ? ", missed" : ""} |`;
}

const root = new Stage(options.corpus ? readCorpus(options.corpus) : generateCorpus(options.pages));
const rows = [];
for (const id of options.only ?? Object.keys(options.costs ? COST_ROWS : PEER_ROWS)) {
  console.error(`${id}: setting up`);
  const row = await root
    .scope((stage) => measure(id, stage), ROWS[id].tenfold ? tenfold(root.files) : root.files)
    .catch((error) => {
      console.error(error);
      process.exitCode = 1;
      return { id, error: error.message };
    });
  console.error(lineOf(row));
  rows.push(row);
}

const machine = `${availableParallelism()} cores of ${cpus()[0]?.model}, Node ${process.version}`;
const table = ["| Row | okfhub | Reference | Ratio | Target |", "|---|---|---|---|---|", ...rows.map(lineOf)];
console.log(
  options.json
    ? JSON.stringify({ rows, machine, pages: root.files.length })
    : [...table, "", `${root.files.length} pages. Medians, with quartiles. ${machine}.`].join("\n"),
);
