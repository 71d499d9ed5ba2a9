import { beforeAll, expect, test } from "vitest";
import { CHECKS } from "./testing/simulation/checks.ts";
import { ON_THE_WAY, simulate, tally } from "./testing/simulation/simulate.ts";

/** Seeds that have failed. A change to what the simulation does gives them other stories. */
const PINNED = [384, 6874, 8568];
const SEEDS = [...Array.from({ length: 200 }, (_, index) => index + 1), ...PINNED];

const outcomes = [];

beforeAll(async () => {
  for (const seed of SEEDS) outcomes.push(await simulate(seed));
}, 400_000);

test.each([ON_THE_WAY, ...Object.keys(CHECKS)])("%s", (check) => {
  const failed = outcomes.filter(({ failures }) => failures.has(check));
  const reports = failed.map(
    ({ seed, failures }) => `npm run simulate -- --seeds 1 --from ${seed}: ${failures.get(check)}`,
  );
  expect(reports).toEqual([]);
});

test("the runs reach every op, every flag and every kind of trouble", () => {
  const named = (prefix, names) => names.split(" ").map((name) => prefix + name);
  const situations = [
    ...named("op ", "create field frame add remove body resolve path delete undelete verify settle"),
    ...named("verdict ", "held review reader revoked namespace unsafe-path bad-revision malformed"),
    ...named("", "conflict collision clobber edited-after-delete proposal restart"),
    ...["criss-cross merge", "typing beside a conflict", "proposal accepted", "record ahead of its deps"],
    ...["failed commit", "backdated record", "forgery refused"],
  ];
  const runs = tally(outcomes);
  expect(situations.filter((situation) => (runs.get(situation) ?? 0) < 3)).toEqual([]);
});
