import { readFileSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { Option } from "commander";
import { textIn } from "../../core/bundle/incoming.ts";
import { checkBundle, type FileToCheck, type Finding } from "../../core/check/check.ts";
import { fixFile } from "../../core/check/fix.ts";
import { OkfError } from "../../core/errors.ts";
import { isMarkdown } from "../../core/okf/paths.ts";
import { MAX_TEXT_BYTES } from "../../core/vault/ops.ts";
import { counted } from "../../core/wording.ts";
import { type CommandSpec, type Context, EXIT } from "../command.ts";
import { inStep } from "../folder/in-step.ts";
import { unreadable, walk } from "../folder/walk.ts";
import { styled } from "../output.ts";
import { oneLine } from "../pages/lines.ts";
import { findHome, type Home, requireFolder } from "../replica/home.ts";
import { randomName } from "../store/durable.ts";
import type { StoreOptions } from "../upkeep/check-store.ts";

interface Options extends StoreOptions {
  readonly store?: true;
  readonly strict?: true;
}

export default {
  examples: [
    "okfhub check",
    "okfhub check --fix",
    "okfhub check --store",
    "okfhub check -C path/to/any/bundle --strict",
  ],
  define: (command, context) =>
    command
      .option("--fix", "mend frontmatter where that is safe, and give plain notes a type")
      .option("--strict", "exit with 1 for warnings too")
      .option(
        "--store",
        "check the replica's signatures, chains, blobs and view instead; --fix keeps what holds",
      )
      .addOption(
        new Option("--from <replica>", "refill a damaged store from this folder, backup or address").implies({
          store: true,
        }),
      )
      .addOption(new Option("--probe").hideHelp())
      .action(async (options: Options) =>
        options.store
          ? (await import("../upkeep/check-store.ts")).checkStore(context, options)
          : check(context, options),
      ),
} satisfies CommandSpec;

/** A checkout in CI has no vault, and is checked as it is. */
function homeAround(dir: string): Home | undefined {
  try {
    return findHome(dir);
  } catch (error) {
    if (error instanceof OkfError && error.code === "not-a-repository") return undefined;
    throw error;
  }
}

async function check(context: Context, { fix, strict }: Options): Promise<void> {
  const home = homeAround(context.dir);
  if (home) requireFolder(home);
  const root = home?.dir ?? context.dir;
  // The vault takes in the files before and after, so that history has both.
  const record = () => home && inStep(context, () => undefined);
  if (fix) await record();
  const fixed = fix ? mend(root) : [];
  if (fixed.length > 0) await record();

  const { files, failed } = readFolder(root);
  const findings: Finding[] = [
    ...failed.map((remark) => ({ line: 1, ...remark, rule: "file" as const, severity: "error" as const })),
    ...checkBundle(files, Date.now()),
  ];
  const errors = findings.filter(({ severity }) => severity === "error").length;
  const warnings = findings.length - errors;
  context.out.result({ files: files.length, errors, warnings, fixed, findings }, [
    ...fixed.map((path) => [styled("green", "fixed "), oneLine(path)]),
    ...findings.map(({ path, line, severity, message }) => [
      `${oneLine(path)}:${line}: `,
      styled(severity === "error" ? "red" : "yellow", severity),
      `: ${oneLine(message)}`,
    ]),
    `${counted(files.length, "file")}: ${counted(errors, "error")}, ${counted(warnings, "warning")}.`,
  ]);
  const fixable =
    !fix && findings.some(({ rule }) => rule === "type" || rule === "frontmatter" || rule === "tags");
  if (fixable) context.out.notice("`okfhub check --fix` can mend some of these.");
  if (errors > 0 || (strict && warnings > 0)) process.exitCode = EXIT.error;
}

function readFolder(root: string) {
  const { files: found, failed } = walk(root);
  const files = found.map(({ name, stats }): FileToCheck & { name: string } => {
    const file = { name, path: name.normalize() };
    if (!isMarkdown(name)) return file;
    try {
      const text = stats.size > MAX_TEXT_BYTES ? undefined : textIn(readFileSync(join(root, name)));
      if (text === undefined)
        failed.push({ path: name, message: `It is not UTF-8 text of at most ${MAX_TEXT_BYTES >> 20} MiB.` });
      return { ...file, text };
    } catch (error) {
      failed.push(unreadable(name, error));
      return file;
    }
  });
  return { files, failed };
}

/** Returns the paths of the files that it changed. One that is saved meanwhile is left alone. */
function mend(root: string): string[] {
  return readFolder(root).files.flatMap(({ name, path, text }) => {
    const fixed = text === undefined ? undefined : fixFile(path, text);
    if (fixed === undefined || fixed === text) return [];
    const file = join(root, name);
    const temporary = join(dirname(file), `.${randomName()}`);
    try {
      writeFileSync(temporary, fixed, { mode: statSync(file).mode, flush: true });
      if (textIn(readFileSync(file)) !== text) return [];
      renameSync(temporary, file);
      return path;
    } finally {
      rmSync(temporary, { force: true });
    }
  });
}
