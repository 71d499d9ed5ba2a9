import type { Rendered } from "../markdown/html.ts";
import { sanitise } from "../markdown/sanitise.ts";

/** Well under the 50 ms at which a task is felt, to leave room for the layout that follows. */
const TURN_MS = 8;

const sources = new WeakMap<Element, Rendered>();

/** The Markdown that a slice's element shows. */
export const sourceOf = (slice: Element): Rendered | undefined => sources.get(slice);

interface Painter {
  /** Gets each slice that is made, before it is shown. */
  readonly onadd: (slice: HTMLElement) => void;
  readonly onremove: (slice: Element) => void;
}

/**
 * Fills `container` with slices, a few in each turn of the event loop. A slice that is already there with the same
 * HTML is kept. Returns a function that stops the work.
 */
export function paint(container: HTMLElement, slices: Iterator<Rendered>, painter: Painter): () => void {
  let index = 0;
  let timer: ReturnType<typeof setTimeout>;

  function show(rendered: Rendered) {
    const old = container.children[index++];
    if (old && sources.get(old)?.html === rendered.html) return void sources.set(old, rendered);
    const slice = Object.assign(document.createElement("div"), { className: "slice" });
    slice.append(sanitise(rendered.html));
    sources.set(slice, rendered);
    painter.onadd(slice);
    if (!old) return container.append(slice);
    painter.onremove(old);
    old.replaceWith(slice);
  }

  function turn() {
    const end = performance.now() + TURN_MS;
    for (let next = slices.next(); !next.done; next = slices.next()) {
      show(next.value);
      if (performance.now() > end) return void (timer = setTimeout(turn));
    }
    for (const extra of [...container.children].slice(index)) {
      painter.onremove(extra);
      extra.remove();
    }
  }

  turn();
  return () => clearTimeout(timer);
}
