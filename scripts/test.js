/** Runs every check and test, or the stages named as arguments, and ends with `N passed, N failed`. */
import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { availableParallelism, tmpdir } from "node:os";
import { join } from "node:path";
import { build, install } from "./setup.js";
import { capturePackage, runPackage, stop } from "./shell.js";
import { provideTestPrograms } from "./test-programs.js";

const LAYERS = ["wasm", "core", "worker", "sw", "web", "cli", "server-bridge"];
/** The slowest first. */
const CHECKS = [
  ["eslint", "--max-warnings", "0", "."],
  ["prettier", "--check", "--log-level", "warn", "."],
  ["typescript", "--project", "tsconfig.core.json"],
  ["typescript", "--project", "tsconfig.json"],
  ["svelte-check", "--tsconfig", "tsconfig.json", "--fail-on-warnings"],
  ["dependency-cruiser", ...LAYERS],
  ["knip"],
];

const total = { passed: 0, failed: 0 };

async function lint() {
  const waiting = CHECKS.values();
  const work = async () => {
    for (const [name, ...args] of waiting) {
      const { succeeded, output } = await capturePackage(name, args);
      console.log(`\n> ${name} ${args.join(" ")}\n${output}`.trimEnd());
      total[succeeded ? "passed" : "failed"]++;
    }
  };
  await Promise.all(Array.from({ length: availableParallelism() }, work));
}

/** A runner that fails without a failed test, or reports nothing, counts as one failure. */
function suite(runSuite, countsOf) {
  const folder = mkdtempSync(join(tmpdir(), "okfhub-report-"));
  const report = join(folder, "report.json");
  const succeeded = runSuite(report);
  const [passed, failed] = existsSync(report) ? countsOf(JSON.parse(readFileSync(report, "utf8"))) : [0, 1];
  total.passed += passed;
  total.failed += Math.max(failed, succeeded ? 0 : 1);
  rmSync(folder, { recursive: true });
}

const STAGES = {
  lint,
  unit: () =>
    suite(
      (report) => runPackage("vitest", ["run", "--reporter=dot", "--reporter=json", "--outputFile", report]),
      (report) => [report.numPassedTests, report.numFailedTests],
    ),
  browser: () =>
    suite(
      (report) =>
        runPackage("@playwright/test", ["test", "--reporter=list,json"], {
          env: { ...process.env, PLAYWRIGHT_JSON_OUTPUT_FILE: report },
        }),
      ({ stats }) => [stats.expected, stats.unexpected + stats.flaky],
    ),
};

const stages = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(STAGES);
if (!stages.every((name) => name in STAGES)) stop(`The stages are ${Object.keys(STAGES).join(", ")}.`);

install();
if (stages.some((name) => name !== "lint")) {
  await provideTestPrograms();
  build();
}
for (const name of stages) await STAGES[name]();
console.log(`\n${total.passed} passed, ${total.failed} failed`);
process.exitCode = total.failed > 0 ? 1 : 0;
