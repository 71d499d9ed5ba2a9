import { join } from "node:path";
import { readJson, type Shape, writeJson } from "../store/durable.ts";
import type { Home } from "./home.ts";

/** Something that one replica remembers and never syncs, as the file `.okfhub/<name>.json`. No secrets. */
export class Setting<T> {
  readonly #file: string;
  readonly #shape: Shape<T>;
  readonly #initial: T;

  constructor(name: string, shape: Shape<T>, initial: T) {
    this.#file = `${name}.json`;
    this.#shape = shape;
    this.#initial = initial;
  }

  read(home: Home): T {
    return readJson(join(home.state, this.#file), this.#shape) ?? this.#initial;
  }

  /** Atomic and durable. Of two processes that write at once, the later one wins. */
  write(home: Home, value: T): void {
    writeJson(join(home.state, this.#file), value);
  }
}
