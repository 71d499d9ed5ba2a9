import { decoded } from "../../core/okf/references.ts";
import { anchorOf } from "../../core/okf/titles.ts";
import { ID_PREFIX } from "../markdown/sanitise.ts";

/** How far the window is scrolled past a slice of the page, whose own distance from the top may only be estimated. */
export interface Position {
  readonly slice: number;
  readonly past: number;
}

interface Destination {
  readonly url: URL;
  /** Where to scroll to, as on a return by Back or Forward. */
  readonly position?: Position;
}

const slices = () => [...document.querySelectorAll("article > .prose > .slice")];

export function position(): Position {
  const slice = slices().findLastIndex((each) => each.getBoundingClientRect().top <= 0);
  return { slice, past: -(slices()[slice] ?? document.body).getBoundingClientRect().top };
}

function returnTo({ slice, past }: Position): boolean {
  const mark = slice < 0 ? document.body : slices()[slice];
  if (!mark) return false;
  scrollBy(0, mark.getBoundingClientRect().top + past);
  return Math.abs(mark.getBoundingClientRect().top + past) < 2;
}

/** True once the place exists. */
function scrollFor({ url, position }: Destination): boolean {
  if (position) return returnTo(position);
  const fragment = decoded(url.hash.slice(1));
  const target =
    document.getElementById(ID_PREFIX + fragment) ?? document.getElementById(ID_PREFIX + anchorOf(fragment));
  if (!target) {
    scrollTo(0, 0);
    return !fragment;
  }
  target.tabIndex = -1;
  target.focus({ preventScroll: true });
  target.scrollIntoView();
  return true;
}

/**
 * Scrolls to where a visit leads. On a long page that place may not be rendered yet, so this goes on trying as the
 * page grows, until the reader does something. Returns a function that gives up.
 */
export function arrive(visit: Destination): () => void {
  const waiting = new AbortController();
  const stop = () => waiting.abort();
  if (document.activeElement === document.body)
    document.querySelector("main")?.focus({ preventScroll: true });
  if (scrollFor(visit)) return stop;
  const growth = new ResizeObserver(() => {
    if (scrollFor(visit)) stop();
  });
  growth.observe(document.body);
  waiting.signal.onabort = () => growth.disconnect();
  for (const type of ["wheel", "pointerdown", "keydown"])
    addEventListener(type, stop, { signal: waiting.signal });
  return stop;
}
