import { type Line, Output } from "../output.ts";

/** Keeps results back until `release`, so that the first line that a script reads is `ready`. */
export class HeldOutput extends Output {
  #held?: [value: unknown, lines: readonly Line[]][] = [];

  override result(value: unknown, lines: readonly Line[]): void {
    if (!this.#held) super.result(value, lines);
    // The first pass names every file, and `ready` counts them.
    else if ((value as { event?: string }).event !== "folder") this.#held.push([value, lines]);
  }

  release(): void {
    for (const [value, lines] of this.#held ?? []) super.result(value, lines);
    this.#held = undefined;
  }
}
