// npm run example <name>: runs an example, prints its transcript, and writes its `output/` afresh.
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { EXAMPLES } from "./examples.ts";

const [, , name = ""] = process.argv;
if (!Object.hasOwn(EXAMPLES, name)) {
  console.error(`Usage: npm run example ${Object.keys(EXAMPLES).join(" | ")}`);
  process.exit(2);
}

const dir = join("examples", name);
const output = await EXAMPLES[name](dir);
rmSync(join(dir, "output"), { recursive: true, force: true });
for (const [path, text] of Object.entries(output)) {
  mkdirSync(dirname(join(dir, "output", path)), { recursive: true });
  writeFileSync(join(dir, "output", path), text);
}
console.log(`${output["transcript.txt"]}\nThe vault's files are in ${join(dir, "output", "bundle")}.`);
