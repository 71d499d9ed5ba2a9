import { resolve } from "node:path";
import { Command, CommanderError } from "commander";
import { messageOf, OkfError } from "../core/errors.ts";
import { version } from "../package.json";
import { type Context, EXIT, withExamples } from "./command.ts";
import { COMMANDS } from "./commands/index.ts";
import { Output } from "./output.ts";
import { isSystemError } from "./system-error.ts";

interface GlobalOptions {
  readonly C?: string;
  readonly json?: true;
}

/** Runs one command line, and leaves the outcome in `process.exitCode`. */
export async function run(args: readonly string[]): Promise<void> {
  const program = new Command("okfhub");
  const options = program.opts<GlobalOptions>();
  program
    .description("A local-first wiki that people and AI agents write together")
    .option("-C <dir>", "run as if started in this directory")
    .option("--json", "print JSON, one value a line")
    .version(version)
    .helpCommand(false)
    .configureHelp({ showGlobalOptions: true })
    .configureOutput({ outputError: (text, write) => void (options.json || write(text)) })
    .showHelpAfterError(args.includes("--json") ? false : "Add --help to see the usage and an example.")
    .exitOverride();
  withExamples(program, "okfhub up ~/notes", "okfhub import --help");

  for (const [name, [purpose]] of Object.entries(COMMANDS)) program.command(name).description(purpose);
  program.hook("preSubcommand", async (_, command) => {
    const spec = (await COMMANDS[command.name()]?.[1]())?.default;
    spec?.define(withExamples(command, ...spec.examples), contextOf(options));
  });

  const asksHelp = args.length === 0 || args[0] === "help";
  try {
    await program.parseAsync(asksHelp ? [...args.slice(1), "--help"] : args, { from: "user" });
  } catch (error) {
    process.exitCode = report(error, new Output(options.json ?? false));
  }
}

function contextOf({ C = ".", json }: GlobalOptions): Context {
  const dir = resolve(C);
  return {
    dir,
    out: new Output(json ?? false),
    resolve: (path) => resolve(dir, path),
    interrupted: () =>
      new Promise((stop) => {
        const first = () => {
          process.off("SIGINT", first).off("SIGTERM", first);
          stop();
        };
        process.on("SIGINT", first).on("SIGTERM", first);
      }),
  };
}

function report(error: unknown, out: Output): number {
  if (error instanceof CommanderError) {
    if (error.exitCode === 0) return 0;
    if (out.json) out.error({ code: "usage", message: error.message.replace(/^error: /, "") });
    return EXIT.usage;
  }
  if (error instanceof OkfError) {
    const remote = "remote" in error && error.remote === true;
    out.error({ code: error.code, message: error.message, ...(remote && { remote }) });
    return error.code === "usage" ? EXIT.usage : EXIT.error;
  }
  if (isSystemError(error)) out.error({ code: "io", message: error.message });
  else out.error({ code: "error", message: (error instanceof Error && error.stack) || messageOf(error) });
  return EXIT.error;
}
