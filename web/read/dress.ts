/** Turns a sanitised slice into part of the app. This is all that happens before it is first seen. */
import type { VaultId } from "../../core/ids.ts";
import { pathFrom } from "../../core/okf/directory.ts";
import { readHref, readWikilink, type Reference } from "../../core/okf/references.ts";
import { folderOf } from "../../core/okf/paths.ts";
import { ID_PREFIX } from "../markdown/sanitise.ts";
import { pageUrl } from "../shell/routes.ts";

export interface Setting {
  readonly vault: VaultId;
  /** The page that the slice is of. */
  readonly path: string;
  readonly nested: boolean;
  readonly tickable: boolean;
}

const references = new WeakMap<Element, Reference>();

/** What a link into the vault says, as its author wrote it. */
export const referenceOf = (link: Element): Reference | undefined => references.get(link);

export const linkUrl = (vault: VaultId, path: string, { fragment }: Reference): string =>
  pageUrl(vault, path) + (fragment ? `#${encodeURIComponent(fragment)}` : "");

function dressLink(link: HTMLAnchorElement, { vault, path, nested }: Setting): void {
  const [href, { wiki }] = [link.getAttribute("href"), link.dataset];
  if (href === null && wiki === undefined) return;
  const reference = wiki === undefined ? readHref(href ?? "") : readWikilink(wiki);
  if (!reference) return void Object.assign(link, { target: "_blank", rel: "noopener noreferrer" });
  const target = reference.target ? pathFrom(folderOf(path), reference.target) : path;
  if (target === undefined) return link.removeAttribute("href");
  const url = linkUrl(vault, target && reference.target.endsWith("/") ? `${target}/` : target, reference);
  link.href = reference.target || nested ? url : url.replace(/^[^#]*(?=#)/, "");
  if (!reference.target) return;
  references.set(link, reference);
  // Until a wikilink has been looked up its address is a guess, so it takes along what is needed to do better.
  if (wiki) link.search = new URLSearchParams({ wikilink: reference.target, from: path }).toString();
}

function dressTask(mark: HTMLElement, { tickable }: Setting): void {
  const item = mark.closest("li");
  const box = Object.assign(document.createElement("input"), {
    type: "checkbox",
    checked: mark.dataset.task === "true",
    disabled: !tickable,
    ariaLabel: item?.textContent.trim().split("\n")[0] || "Task",
  });
  item?.classList.add("task");
  mark.replaceWith(box);
}

export function dress(slice: HTMLElement, setting: Setting): void {
  for (const link of slice.querySelectorAll("a")) dressLink(link, setting);
  for (const mark of slice.querySelectorAll<HTMLElement>("[data-task]")) dressTask(mark, setting);
  for (const table of slice.querySelectorAll("table")) {
    const scroller = Object.assign(document.createElement("div"), { className: "scroller" });
    table.replaceWith(scroller);
    scroller.append(table);
  }
  if (setting.nested) {
    for (const named of slice.querySelectorAll("[id]")) named.removeAttribute("id");
    return;
  }
  for (const heading of slice.querySelectorAll(":is(h1, h2, h3, h4, h5, h6)[id]")) {
    const href = `#${heading.id.slice(ID_PREFIX.length)}`;
    // The outline offers the same links to the keyboard and to screen readers.
    const anchor = { className: "anchor", href, tabIndex: -1, ariaHidden: "true" };
    heading.prepend(Object.assign(document.createElement("a"), anchor));
  }
}
