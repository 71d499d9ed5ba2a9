import type { Rendered } from "../markdown/html.ts";
import { sanitise } from "../markdown/sanitise.ts";
import type { Slice } from "../markdown/slices.ts";

/** Well under the 50 ms at which a task is felt, to leave room for the layout that follows. */
const TURN_MS = 8;

const sources = new WeakMap<Element, Slice & { look: string }>();

export function sliceFrom(html: string): HTMLElement {
  const slice = Object.assign(document.createElement("div"), { className: "slice" });
  slice.append(sanitise(html));
  return slice;
}

/** The Markdown that a slice's element shows. */
export const sourceOf = (slice: Element): Slice | undefined => sources.get(slice);

/** A slice that differs only in its ticks keeps its elements, and with them the focus. */
const TICK = /(?<=<span data-task=")(?:true|false)/g;

interface Painter {
  /** Whatever else decides how a slice looks. None is kept from a painter with another. */
  readonly setting: string;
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
    const known = old && sources.get(old);
    const look = painter.setting + rendered.html.replace(TICK, "");
    if (old && known?.look === look) {
      const boxes = old.querySelectorAll<HTMLInputElement>("input:not(.embed *)");
      rendered.html
        .match(TICK)
        ?.forEach((state, at) => Object.assign(boxes[at] ?? {}, { checked: state === "true" }));
      return void sources.set(old, { at: rendered.at, text: rendered.text, look });
    }
    const slice = sliceFrom(rendered.html);
    sources.set(slice, { at: rendered.at, text: rendered.text, look });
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
