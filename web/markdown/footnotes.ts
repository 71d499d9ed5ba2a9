import type { TokenizerAndRendererExtension } from "marked";
import { escapeHtml, extension } from "./syntax.ts";

/** An entry of a page's `sources`. A footnote whose label is its `id` cites it. */
export interface Source {
  readonly id?: unknown;
  readonly title?: unknown;
  readonly resource?: unknown;
  readonly author?: unknown;
}

interface Note {
  readonly number: number;
  /** The label of a `[^label]`, or the Markdown of a `^[note]`. */
  readonly label?: string;
  readonly text?: string;
}

const textOf = (value: unknown) => (typeof value === "string" || typeof value === "number" ? `${value}` : "");

function citation(source: Source): string {
  const resource = textOf(source.resource);
  const title = escapeHtml(textOf(source.title) || resource);
  const author = textOf(source.author);
  // A resource may be a description of a scope, which leads nowhere.
  const followable = /^\S*[./]\S*$/.test(resource);
  const link = followable ? `<a href="${escapeHtml(resource)}">${title}</a>` : title;
  return author ? `${link} · ${escapeHtml(author)}` : link;
}

/** One page's footnotes, numbered as they are first cited. */
export class Footnotes {
  readonly #labels: Set<string>;
  readonly #sources: Map<string, Source>;
  readonly #definitions = new Map<string, string>();
  readonly #cited = new Map<string, Note>();

  constructor(body: string, sources: readonly (Source | null)[]) {
    this.#sources = new Map(
      sources.flatMap((source) => (source ? [[textOf(source.id).toLowerCase(), source]] : [])),
    );
    const defined = Array.from(body.matchAll(/^ {0,3}\[\^([^\]\s]+)\]:/gm), ([, label = ""]) => label);
    this.#labels = new Set([...this.#sources.keys(), ...defined.map((label) => label.toLowerCase())]);
  }

  readonly syntax: TokenizerAndRendererExtension[] = [
    extension({
      name: "footnoteDefinition",
      level: "block",
      start: /\n {0,3}\[\^[^\]\s]+\]:/,
      pattern: /^ {0,3}\[\^([^\]\s]+)\]:(.*(?:\n+(?: {2}|\t).*)*)\n*/,
      html: ([, label = "", text = ""]) => {
        this.#definitions.set(label.toLowerCase(), text.replace(/^(?: {1,4}|\t)/gm, ""));
        return "";
      },
    }),
    extension({
      name: "footnote",
      level: "inline",
      start: /\[\^|\^\[/,
      pattern: /^(?:\[\^([^\]\s]+)\]|\^\[((?:[^[\]\n]|\[[^[\]\n]*\])+)\](?!\())/,
      accepts: ([, label]) => label === undefined || this.#labels.has(label.toLowerCase()),
      html: ([, label, text]) => this.#cite({ label: label?.toLowerCase(), text }),
    }),
  ];

  #cite(note: Omit<Note, "number">): string {
    const key = JSON.stringify(note);
    const known = this.#cited.get(key);
    const number = known?.number ?? this.#cited.size + 1;
    if (!known) this.#cited.set(key, { ...note, number });
    return `<sup><a href="#fn:${number}"${known ? "" : ` id="fnref:${number}"`}>${number}</a></sup>`;
  }

  /** The list of what has been cited so far; empty if nothing has. */
  html(render: (markdown: string) => string): string {
    let items = "";
    // Rendering a note may cite another, which this loop then reaches.
    for (const { number, label, text } of this.#cited.values()) {
      const source = label === undefined ? undefined : this.#sources.get(label);
      const prose = text ?? this.#definitions.get(label ?? "") ?? "";
      const repeats = source && prose.trim() === textOf(source.title);
      const content = (source ? `<p>${citation(source)}</p>` : "") + (repeats ? "" : render(prose));
      const back = ` <a href="#fnref:${number}" title="Back to the text">↑</a>`;
      items += `<li id="fn:${number}">${content.replace(/(<\/p>)?\s*$/, `${back}$1`)}</li>`;
    }
    return items && `<ol class="footnotes">${items}</ol>`;
  }
}
