/** `npm run simulate -- --seeds 20000 --from 1` */
import { inspect, parseArgs } from "node:util";
import { loadHashing } from "../../../wasm/hash.ts";
import { simulate, tally } from "./simulate.ts";

const { values } = parseArgs({
  options: { seeds: { type: "string", default: "1000" }, from: { type: "string", default: "1" } },
});
const [count, from] = [Number(values.seeds), Number(values.from)];
if (!Number.isInteger(count) || !Number.isInteger(from) || count < 1) {
  console.error("Usage: npm run simulate -- [--seeds N] [--from K]");
  process.exit(2);
}

await loadHashing();
const outcomes = [];
for (let seed = from; seed < from + count; seed++) {
  const outcome = await simulate(seed);
  outcomes.push(outcome);
  for (const [check, error] of outcome.failures) {
    console.log(
      `Seed ${seed} fails ${check}\n  ${count === 1 ? inspect(error) : error.message.split("\n")[0]}`,
    );
  }
  if (outcomes.length % 1000 === 0) console.error(`${outcomes.length} of ${count} seeds`);
}
const reached = [...tally(outcomes)].sort().map(([situation, runs]) => `${situation}: ${runs}`);
const failed = outcomes.filter(({ failures }) => failures.size > 0).length;
console.log(`Runs that reached ${reached.join(", ")}\n${count - failed} seeds passed, ${failed} failed`);
process.exitCode = failed > 0 ? 1 : 0;
