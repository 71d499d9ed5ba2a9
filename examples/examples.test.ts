import { join } from "node:path";
import { expect, test } from "vitest";
import { readFiles } from "../cli/testing/computer.ts";
import { conformanceFaults } from "../core/testing/okf-checker.ts";
import { EXAMPLES } from "./examples.ts";

test.each(Object.keys(EXAMPLES))(
  "%s makes its committed output byte for byte, and that is valid OKF",
  async (name) => {
    const dir = join(import.meta.dirname, name);
    const advice = `If the change is meant, run: npm run example ${name}`;
    expect(await EXAMPLES[name](dir), advice).toEqual(readFiles(join(dir, "output")));
    expect(conformanceFaults(readFiles(join(dir, "output", "bundle")))).toEqual([]);
  },
);

test("the agents of agent-session converge, and the wanted pages are ranked by their referrers", async () => {
  const { "transcript.txt": transcript } = await EXAMPLES["agent-session"]();
  expect(transcript).toContain("Distinct views among the 4 replicas: 1. Open flags: 0.");
  expect(transcript).toMatch(
    /lock-timeout.md: wanted by 3 .*\n.*pool.md: wanted by 2 .*\n.*runbook.md: wanted by 1/,
  );
});
