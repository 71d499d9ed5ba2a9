import { OkfError } from "../errors.ts";
import type { Clock } from "../ports.ts";
import { Disconnected } from "./failures.ts";
import type { Tasks } from "./tasks.ts";

const SECOND = 1000;
const HELLO_TIMEOUT = 15 * SECOND;
const BEAT = 20 * SECOND;
const SILENT_BEATS = 3;
/** An hour. */
const MAX_BEATS = 180;
const PROBE_TIMEOUT = 5 * SECOND;

const silence = (seconds: number) =>
  new Disconnected("timeout", `The other side has not answered for ${seconds} s. Check the network.`);

/** Ends an exchange whose peer has gone quiet. It counts beats, so a device that slept is not timed out for it. */
export class Pulse {
  readonly #clock: Clock;
  readonly #tasks: Tasks;
  #silentBeats = 0;
  #cancelBeat: () => void;
  #cancelProbe?: () => void;

  constructor(clock: Clock, tasks: Tasks, helloTimeout = HELLO_TIMEOUT) {
    this.#clock = clock;
    this.#tasks = tasks;
    this.#cancelBeat = clock.after(helloTimeout, () => tasks.end(silence(helloTimeout / SECOND)));
  }

  heard(): void {
    this.#silentBeats = 0;
    this.#cancelProbe?.();
    this.#cancelProbe = undefined;
  }

  /** Calls `beat` every 20 s from now on. */
  start(beat: () => void, isCapped: boolean, beats = 1): void {
    this.#cancelBeat();
    this.#cancelBeat = this.#clock.after(BEAT, () => {
      if (++this.#silentBeats >= SILENT_BEATS) {
        this.#tasks.end(silence((SILENT_BEATS * BEAT) / SECOND));
      } else if (isCapped && beats >= MAX_BEATS) {
        this.#tasks.end(
          new OkfError("timeout", "The sync has taken an hour. Run it again to go on from here."),
        );
      } else {
        this.start(beat, isCapped, beats + 1);
        beat();
      }
    });
  }

  /** Expects a frame soon. */
  probe(): void {
    this.#cancelProbe ??= this.#clock.after(PROBE_TIMEOUT, () =>
      this.#tasks.end(silence(PROBE_TIMEOUT / SECOND)),
    );
  }

  stop(): void {
    this.#cancelBeat();
    this.#cancelProbe?.();
  }
}
