/** What a slice gets once it nears the screen: checked links, images and embeds, highlighting, math and diagrams. */
import { mount, type Snippet, unmount } from "svelte";
import { readHref, readWikilink } from "../../core/okf/references.ts";
import { attempt } from "../ui/toasts.svelte.ts";
import type { OpenVault } from "../vault/open-vault.svelte.ts";
import { linkUrl, referenceOf } from "./dress.ts";
import Embed from "./Embed.svelte";

interface Setting {
  readonly vault: OpenVault;
  readonly path: () => string;
  /** Shows a page inside this one. Without it, an embedded page is only a link. */
  readonly embedded?: Snippet<[{ path: string; body: string; title: string }]>;
  readonly context: Map<unknown, unknown>;
}

/** An embedded page's slices look after themselves. */
const own = <Found extends HTMLElement>(slice: Element, selector: string) =>
  [...slice.querySelectorAll<Found>(selector)].filter((found) => found.closest(".slice") === slice);

async function checkLinks(slice: Element, { vault, path }: Setting): Promise<void> {
  const links = own<HTMLAnchorElement>(slice, "a").flatMap((element) => {
    const reference = referenceOf(element);
    return reference ? { element, reference } : [];
  });
  if (links.length === 0) return;
  const references = links.map(({ reference }) => reference);
  const destinations = await vault.api.links.follow(path(), references);
  for (const [at, { element, reference }] of links.entries()) {
    const to = destinations[at];
    if (!to || (to.missing && vault.indexing)) continue;
    element.href = linkUrl(vault.id, to.path, reference);
    element.classList.toggle("missing", to.missing === true);
    element.ariaDescription = to.missing ? "This page does not exist yet" : null;
  }
}

function embed(image: HTMLImageElement, { path, embedded, context }: Setting): object {
  const { src = "", wiki } = image.dataset;
  const target = document.createElement("span");
  image.replaceWith(target);
  const reference = wiki === undefined ? readHref(src) : readWikilink(wiki);
  const width = Number(image.getAttribute("width")) || undefined;
  return mount(Embed, {
    target,
    context,
    props: { from: path(), reference, src, alt: image.alt, width, embedded },
  });
}

async function decorate(slice: Element): Promise<void> {
  for (const box of own(slice, "pre, .scroller")) if (box.scrollWidth > box.clientWidth) box.tabIndex = 0;
  for (const formula of own(slice, ".math")) (await import("./math.ts")).typeset(formula);
  for (const code of own(slice, "pre[data-language] > code")) {
    const block = code.parentElement ?? code;
    const { language } = block.dataset;
    if (language === "mermaid") await (await import("./diagram.ts")).drawDiagram(block);
    else if (language) await (await import("./highlight.ts")).highlight(code, language);
  }
}

export class Enricher {
  readonly #setting: Setting;
  readonly #near = new Set<Element>();
  /** The components in each slice that has been enriched. */
  readonly #embeds = new Map<Element, object[]>();
  readonly #observer = new IntersectionObserver((entries) => entries.forEach(this.#notice), {
    rootMargin: "100%",
  });
  readonly #unsubscribe: () => void;

  constructor(setting: Setting) {
    this.#setting = setting;
    this.#unsubscribe = setting.vault.onCommit(() => this.#near.forEach(this.#check));
  }

  add(slice: Element): void {
    this.#observer.observe(slice);
  }

  remove(slice: Element): void {
    this.#observer.unobserve(slice);
    for (const component of this.#embeds.get(slice) ?? []) void unmount(component);
    this.#embeds.delete(slice);
    this.#near.delete(slice);
  }

  close(): void {
    for (const slice of this.#embeds.keys()) this.remove(slice);
    this.#observer.disconnect();
    this.#unsubscribe();
  }

  readonly #check = (slice: Element) => void attempt(() => checkLinks(slice, this.#setting));

  readonly #notice = ({ target: slice, isIntersecting }: IntersectionObserverEntry) => {
    if (!isIntersecting || !slice.isConnected) return void this.#near.delete(slice);
    this.#near.add(slice);
    this.#check(slice);
    if (this.#embeds.has(slice)) return;
    const images = own<HTMLImageElement>(slice, "img[data-wiki], img[data-src]:not([data-src=''])");
    this.#embeds.set(
      slice,
      images.map((image) => embed(image, this.#setting)),
    );
    void attempt(() => decorate(slice));
  };
}
