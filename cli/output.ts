import { once } from "node:events";
import type { ErrorCode } from "../core/errors.ts";

const STYLES = { bold: 1, dim: 2, red: 31, green: 32, yellow: 33, cyan: 36 };
const CLEAR_LINE = "\r\x1b[K";
const BAR_WIDTH = 24;
const REDRAW_MS = 80;

export type Span = string | { readonly style: keyof typeof STYLES; readonly text: string };
export type Line = Span | readonly Span[];

export interface Progress {
  /** Without a total, shows the count alone. */
  update(done: number, total?: number): void;
  end(): void;
}

export const styled = (style: keyof typeof STYLES, text: string): Span => ({ style, text });

/** Spells out control characters and direction overrides, so that nobody's text can drive a terminal. */
export const printable = (text: string): string =>
  text
    .replaceAll("\r\n", "\n")
    .replace(
      /[^\P{Cc}\n\t]|[\u202a-\u202e\u2066-\u2069]/gu,
      (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
    );

function render(stream: NodeJS.WriteStream, line: Line): string {
  const coloured = stream.isTTY && stream.hasColors();
  const spans = [line].flat().map((span) => {
    if (typeof span === "string") return printable(span);
    return coloured ? `\x1b[${STYLES[span.style]}m${printable(span.text)}\x1b[0m` : printable(span.text);
  });
  return `${spans.join("")}\n`;
}

/** Results go to stdout, and all else to stderr. */
export class Output {
  /** Whether a progress bar is on the terminal's last line. */
  static #barShown = false;
  readonly json: boolean;

  constructor(json: boolean) {
    this.json = json;
  }

  /** One line of JSON under `--json`, and otherwise `lines`. A long-running command prints one for each event. */
  result(value: unknown, lines: readonly Line[]): void {
    const { stdout } = process;
    const text = this.json
      ? `${JSON.stringify(value)}\n`
      : lines.map((line) => render(stdout, line)).join("");
    Output.#write(stdout, text);
  }

  /** A file's bytes, unchanged. Text for a terminal should pass through `printable` first. */
  async raw(chunk: string | Uint8Array): Promise<void> {
    if (!Output.#write(process.stdout, chunk)) await once(process.stdout, "drain");
  }

  /** A remark for people, which `--json` leaves out. */
  notice(line: Line): void {
    if (!this.json) Output.#write(process.stderr, render(process.stderr, line));
  }

  warn(message: string): void {
    Output.#write(process.stderr, render(process.stderr, [styled("yellow", "warning: "), message]));
  }

  error(error: { code: ErrorCode; message: string }): void {
    if (this.json) this.result({ error }, []);
    else Output.#write(process.stderr, render(process.stderr, [styled("red", "error: "), error.message]));
  }

  /** Drawn on a terminal only, and not at all for work that ends at once. */
  progress(label: string): Progress {
    const { stderr } = process;
    let drawn = performance.now();
    return {
      update: (done, total) => {
        if (this.json || !stderr.isTTY || performance.now() - drawn < REDRAW_MS) return;
        drawn = performance.now();
        const filled = total && Math.round((BAR_WIDTH * Math.min(done, total)) / total);
        const bar = "█".repeat(filled ?? 0).padEnd(BAR_WIDTH, "░");
        const line = `${printable(label)} ${total ? `${bar} ${done}/${total}` : done}`;
        stderr.write(CLEAR_LINE + line.slice(0, (stderr.columns || 80) - 1));
        Output.#barShown = true;
      },
      end: () => Output.#clearBar(),
    };
  }

  static #write(stream: NodeJS.WriteStream, chunk: string | Uint8Array): boolean {
    Output.#clearBar();
    return stream.write(chunk);
  }

  static #clearBar(): void {
    if (Output.#barShown) process.stderr.write(CLEAR_LINE);
    Output.#barShown = false;
  }
}
