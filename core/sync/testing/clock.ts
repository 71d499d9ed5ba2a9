import type { Clock } from "../../ports.ts";

/** Time that passes only when a test says so. */
export class ManualClock implements Clock {
  #now = 0;
  readonly #timers = new Set<{ at: number; callback: () => void }>();

  now = () => this.#now;

  after = (milliseconds: number, callback: () => void) => {
    const timer = { at: this.#now + milliseconds, callback };
    this.#timers.add(timer);
    return () => void this.#timers.delete(timer);
  };

  /** How long until each timer, soonest first. */
  get waits() {
    return [...this.#timers].map(({ at }) => at - this.#now).sort((left, right) => left - right);
  }

  /** Lets whatever a timer starts run as far as it can in memory before the next one fires. */
  async advance(milliseconds: number) {
    const end = this.#now + milliseconds;
    for (;;) {
      await new Promise(setImmediate);
      const [next] = [...this.#timers].sort((left, right) => left.at - right.at);
      if (!next || next.at > end) break;
      this.#timers.delete(next);
      this.#now = next.at;
      next.callback();
    }
    this.#now = end;
  }
}
