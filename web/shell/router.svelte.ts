import { routeOf } from "./routes.ts";
import { type Position, position } from "./scroll.ts";

interface Visit {
  readonly url: URL;
  /** The page is to open in the editor. */
  readonly edit?: boolean;
  /** Where to scroll to, as on a return by Back or Forward. */
  readonly position?: Position;
}

interface Entry {
  readonly depth?: number;
  readonly position?: Position;
}

const entry = (): Entry => (history.state as Entry | null) ?? {};
const here = () => new URL(location.href);

let visit = $state.raw<Visit>({ url: here(), position: entry().position });
const pathname = $derived(visit.url.pathname);
const route = $derived(routeOf(pathname));

export const router = {
  get visit() {
    return visit;
  },
  get route() {
    return route;
  },
  /** Back leads to somewhere else in the app. */
  get canGoBack() {
    void visit;
    return (entry().depth ?? 0) > 0;
  },
  /** A parameter of the URL's query. */
  query: (name: string): string | undefined => visit.url.searchParams.get(name) ?? undefined,
};

/** Notes the scroll position in the history entry that is about to be left. */
export function rememberScroll(): void {
  history.replaceState({ ...entry(), position: position() }, "");
}

/** With `stay` the window does not scroll. */
export function navigate(url: string, { replace = false, edit = false, stay = false } = {}): void {
  const { depth = 0 } = entry();
  if (replace) history.replaceState({ depth }, "", url);
  else {
    rememberScroll();
    history.pushState({ depth: depth + 1 }, "", url);
  }
  visit = { url: here(), edit, position: stay ? position() : undefined };
}

/** Sets or removes parameters of the query, without a new step in the history. */
export function setQuery(changes: Record<string, string | undefined>): void {
  const url = here();
  for (const [name, value] of Object.entries(changes)) {
    if (value) url.searchParams.set(name, value);
    else url.searchParams.delete(name);
  }
  navigate(url.href, { replace: true, stay: true });
}

export function followHistory(): void {
  visit = { url: here(), position: entry().position };
}

/** Makes a plain click on any link into the app a navigation within it. */
export function followLink(event: MouseEvent): void {
  if (event.defaultPrevented || event.button || event.ctrlKey || event.metaKey || event.shiftKey) return;
  const link = event.composedPath().find((node) => node instanceof HTMLAnchorElement);
  if (link?.origin !== location.origin || link.target || link.download) return;
  if (link.pathname !== "/" && routeOf(link.pathname).kind === "start") return;
  event.preventDefault();
  navigate(link.href, { replace: link.href === location.href });
}
