import type { ChangeSet } from "@codemirror/state";
import { bisect } from "../../core/bisect.ts";
import type { Patch } from "../../core/text/patch.ts";
import { splitsPair } from "../../core/text/tokens.ts";

/**
 * A page's body as stored, beside the plain text that the editor shows for it, which has no byte order
 * mark and ends every line in LF. Edits to the plain text are carried over, so other lines keep their bytes.
 */
export class Source {
  readonly stored: string;
  /** The offsets in the plain text of the line ends that are stored as CRLF, ascending. */
  readonly #wide: number[] = [];
  readonly #mark: number;
  readonly #lineEnd: string;

  /** `lineEnd` is for a body that has none of its own to go by. */
  constructor(stored: string, lineEnd = "\n") {
    this.stored = stored;
    this.#lineEnd = lineEnd;
    this.#mark = stored.startsWith("\uFEFF") ? 1 : 0;
    for (let at = stored.indexOf("\r\n"); at >= 0; at = stored.indexOf("\r\n", at + 2)) {
      this.#wide.push(at - this.#mark - this.#wide.length);
    }
  }

  get plain(): string {
    return this.stored.slice(this.#mark).replaceAll("\r\n", "\n");
  }

  get plainLength(): number {
    return this.stored.length - this.#mark - this.#wide.length;
  }

  /** What changes to the plain text do to the stored one. */
  patchFor(changes: ChangeSet): Patch {
    const patch: [number, number, string][] = [];
    changes.iterChanges((from, to, _from, _to, inserted) => {
      const [start, end] = [this.#storedOffset(from), this.#storedOffset(to)];
      const typed = inserted.sliceString(0, undefined, this.#lineEndAt(start));
      // An input method may replace half of a surrogate pair, and a patch may not.
      const before = splitsPair(this.stored, start) ? start - 1 : start;
      const after = splitsPair(this.stored, end) ? end + 1 : end;
      const whole = this.stored.slice(before, start) + typed + this.stored.slice(end, after);
      patch.push([before, after - before, whole.toWellFormed()]);
    });
    return patch;
  }

  #storedOffset(offset: number): number {
    return offset + bisect(this.#wide, (end) => end < offset) + this.#mark;
  }

  /** A line that is typed ends like the one that it is typed in. */
  #lineEndAt(offset: number): string {
    const next = this.stored.indexOf("\n", offset);
    const nearest = next < 0 ? this.stored.lastIndexOf("\n") : next;
    if (nearest < 0) return this.#lineEnd;
    return this.stored[nearest - 1] === "\r" ? "\r\n" : "\n";
  }
}
