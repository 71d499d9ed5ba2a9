import { type Command, InvalidArgumentError } from "commander";
import type { Output } from "./output.ts";

/** A command that throws gets its code from the error. One that ends normally may set `process.exitCode`. */
export const EXIT = { error: 1, usage: 2, rejected: 3 } as const;

export interface Context {
  /** The absolute path that `-C` names, or else the current directory. */
  readonly dir: string;
  readonly out: Output;
  /** A path from the command line, made absolute against `dir`. */
  resolve(path: string): string;
  /**
   * For a command that runs until it is stopped: resolves at the first Ctrl+C or SIGTERM. A second one ends the
   * process, as the first does for any other command. That is safe, because every write is atomic.
   */
  interrupted(): Promise<void>;
}

/** The default export of a file in `commands/`. */
export interface CommandSpec {
  readonly examples: readonly [string, ...string[]];
  /** Adds arguments, options, subcommands and the action. `-C`, `--json` and `--help` are there already. */
  define(command: Command, context: Context): void;
}

export const withExamples = (command: Command, ...examples: readonly string[]): Command =>
  command.addHelpText("after", ["\nExamples:", ...examples].join("\n  "));

/** Parses an option's argument. */
export function wholeNumber(text: string): number {
  if (/^\d{1,15}$/.test(text)) return Number(text);
  throw new InvalidArgumentError("Give a whole number.");
}
