import { xoroshiro128plus } from "pure-rand/generator/xoroshiro128plus";

/** Every choice in a run comes from here, so that a seed replays it exactly. */
export class Dice {
  readonly #generator;

  constructor(seed: number) {
    this.#generator = xoroshiro128plus(seed);
    // Neighbouring seeds start alike.
    this.#generator.jump();
  }

  below = (bound: number): number => Math.floor(((this.#generator.next() >>> 0) / 2 ** 32) * bound);
  oneIn = (odds: number): boolean => this.below(odds) === 0;
  pick = <T>(items: readonly T[]): T => items[this.below(items.length)];
  bytes = (length: number) => Uint8Array.from({ length }, () => this.below(256));

  shuffled<T>(items: readonly T[]): T[] {
    const left = [...items];
    return items.map(() => left.splice(this.below(left.length), 1)[0]);
  }

  weighted<T>(choices: readonly (readonly [weight: number, choice: T])[]): T {
    return this.pick(choices.flatMap(([weight, choice]) => Array<T>(weight).fill(choice)));
  }
}
