/** Typing that stops for this long is saved. */
const PAUSE = 400;
/** Typing that does not stop is saved this often, and so, on average, is typing with many pauses. */
const INTERVAL = 3000;
/** How many saves in a row may come sooner than that. */
const BURST = 4;

/** When to save. Every save is a record in the log for good, so an hour of typing makes at most about 1,200. */
export class Pace {
  /** When the saves so far would have been made, had each waited out its interval. */
  #spentUntil = 0;
  #firstUnsaved: number | undefined;

  /** How long to wait with saving, after a keystroke. */
  typed(now: number): number {
    this.#firstUnsaved ??= now;
    const wanted = Math.min(now + PAUSE, this.#firstUnsaved + INTERVAL);
    return Math.max(wanted, this.#spentUntil - BURST * INTERVAL, now) - now;
  }

  saved(now: number): void {
    this.#firstUnsaved = undefined;
    this.#spentUntil = Math.min(Math.max(this.#spentUntil, now), now + BURST * INTERVAL) + INTERVAL;
  }
}
