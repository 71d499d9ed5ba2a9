interface Point {
  readonly x: number;
  readonly y: number;
}

/** A zoom by `factor` around a point, and then a pan. */
export type Motion = Partial<Point & { readonly factor: number; readonly dx: number; readonly dy: number }>;

const [PAN, ZOOM] = [80, 1.4];
/** A press that travels less than this many pixels is a tap. */
const SLOP = 6;

export const motionForKey = (key: string): Motion | undefined =>
  ({
    ArrowLeft: { dx: PAN },
    ArrowRight: { dx: -PAN },
    ArrowUp: { dy: PAN },
    ArrowDown: { dy: -PAN },
    "+": { factor: ZOOM },
    "=": { factor: ZOOM },
    "-": { factor: 1 / ZOOM },
  })[key];

const distance = (from: Point, to: Point) => Math.hypot(to.x - from.x, to.y - from.y);

/** Turns pointers into motions: one pans, and two pinch. */
export class Gesture {
  readonly #pointers = new Map<number, Point>();
  #travelled = 0;

  press(pointer: number, at: Point): void {
    this.#travelled = this.#pointers.size === 0 ? 0 : Infinity;
    this.#pointers.set(pointer, at);
  }

  /** Undefined for a pointer that is not pressed. */
  drag(pointer: number, to: Point): Motion | undefined {
    const from = this.#pointers.get(pointer);
    if (!from) return undefined;
    this.#pointers.set(pointer, to);
    this.#travelled += distance(from, to);
    const other = [...this.#pointers].find(([id]) => id !== pointer)?.[1];
    if (!other) return { dx: to.x - from.x, dy: to.y - from.y };
    return { ...other, factor: distance(other, to) / (distance(other, from) || 1) };
  }

  /** True if the press was a tap. */
  release(pointer: number): boolean {
    return this.#pointers.delete(pointer) && this.#travelled < SLOP;
  }
}
