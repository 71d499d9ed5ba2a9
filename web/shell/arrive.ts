import { anchorOf } from "../../core/okf/headings.ts";
import { ID_PREFIX } from "../markdown/sanitise.ts";
import type { Visit } from "./router.svelte.ts";
import { decoded } from "./routes.ts";

/** True once the place exists. */
function scrollFor({ url, scroll }: Visit): boolean {
  const fragment = decoded(url.hash.slice(1));
  if (scroll !== undefined || !fragment) {
    if (scrollY !== (scroll ?? 0)) scrollTo(0, scroll ?? 0);
    return scrollY >= (scroll ?? 0) - 1;
  }
  const target =
    document.getElementById(ID_PREFIX + fragment) ?? document.getElementById(ID_PREFIX + anchorOf(fragment));
  if (!target) {
    scrollTo(0, 0);
    return false;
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
export function arrive(visit: Visit): () => void {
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
