import type { VaultId } from "../../core/ids.ts";
import type { Page } from "../../core/vault/page.ts";
import type { Source } from "../markdown/footnotes.ts";
import { render } from "../markdown/html.ts";
import { applyAppearance } from "../shell/saved.ts";
import { dress } from "./dress.ts";
import { sliceFrom } from "./paint.ts";
import { quickTitle, sourcesOf } from "./glance.ts";

function element(tag: string, className: string, ...children: (Node | string)[]): HTMLElement {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

const SAMPLE = "## A\n\n**b** _c_ `d` [e](f.md)^[g]\n\n- h\n\n| i |\n|-|\n| j |\n\n```\nk\n```";

/** A first rendering costs several times a later one, in compiling and in loading fonts. This pays while the worker reads. */
export function warmUp(): void {
  const sample = element(
    "div",
    "prose",
    element("h1", "", "a"),
    ...Array.from(render(SAMPLE), ({ html }) => sliceFrom(html)),
  );
  document.body.append(sample);
  sample.getBoundingClientRect();
  sample.remove();
}

/** Shows a page's title and first screens exactly where the app, once it has loaded, will show them. */
export function paintStandIn(vault: VaultId, page: Page): HTMLElement {
  const title = quickTitle(page);
  const [opening] = render(page.body, { title, sources: JSON.parse(sourcesOf(page)) as Source[] });
  const slice = sliceFrom(opening?.html ?? "");
  dress(slice, { vault, path: page.path, nested: false, tickable: false });
  const article = element(
    "article",
    "",
    element("h1", "", title),
    element("div", "facts"),
    element("div", "prose", slice),
  );
  const main = element("main", "", element("div", "page", article));
  const frame = element("div", "frame", element("div", "sidebar"), element("div", "bar"), main);
  applyAppearance();
  return document.body.appendChild(frame);
}
