/** Finds the links of a body that may lead into the vault. A scanner, since parsing Markdown costs ten times more. */
import { foldCase } from "./case-fold.ts";
import { proseOf } from "./prose.ts";
import { readHref, readWikilink, type Reference } from "./references.ts";

export interface Link extends Reference {
  /** The offsets of the whole link, and of its target as written, in the body or in the source of `field`. */
  readonly start: number;
  readonly end: number;
  readonly targetStart: number;
  readonly targetEnd: number;
  readonly field?: string;
  readonly embed?: boolean;
  /** A definition that no link uses. A rename keeps it right, but it relates no pages. */
  readonly unused?: boolean;
}

const PLAIN = String.raw`[^\0- ()\\]|\\\S`;
const nested = (inner: string) => String.raw`(?:${PLAIN}|\(${inner}*\))`;
const DESTINATION = String.raw`(<(?:[^<>\n\\]|\\.){0,4096}>|(?!<)${nested(nested(nested(`(?:${PLAIN})`)))}{0,4096})`;
const TITLE = String.raw`(?:\s+(?:"(?:[^"\\]|\\.){0,4096}"|'(?:[^'\\]|\\.){0,4096}'|\([^()]*\)))?`;
const INLINE = new RegExp(String.raw`(\(\s*)(?!\s)${DESTINATION}${TITLE}\s*\)`, "y");
const DEFINITION = new RegExp(String.raw`(:\s*)(?=\S)${DESTINATION}${TITLE}[ \t]*(?=\r?\n|$)`, "y");
const WIKILINK = /\[\[([^[\]\n]+)\]\](?!\()/y;
const LINE_START = /(?<=^|\n)(?:[ \t>]|[-*+] )*$/;
const PARAGRAPH_END = String.raw`\n[ \t>]*(?:\r?\n|[-*+|] |#{1,6} |\d+[.)] )`;
const MARK = new RegExp(String.raw`\\[^\n]|\x60+|[[\]]|<!--[^<]*?-->|${PARAGRAPH_END}`, "g");
const CODE_END = new RegExp(String.raw`\x60+|${PARAGRAPH_END}`, "g");

function execAt(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(text);
}

/** In order. Links in code are not links, and a reference link is found at its definition. */
export function linksIn(body: string): Link[] {
  const scanner = new Scanner(body);
  if (body.includes("[")) for (const [from, to] of proseOf(body)) scanner.scan(from, to);
  return scanner.finish();
}

class Scanner {
  readonly #body: string;
  readonly #links: Link[] = [];
  readonly #definitions = new Map<Link, string>();
  /** The text of each pair of brackets that may name a definition. */
  readonly #labels: string[] = [];
  /** For each length of a run of backticks, the end of the last paragraph in which nothing closed it. */
  readonly #unclosed = new Map<number, number>();

  constructor(body: string) {
    this.#body = body;
  }

  scan(from: number, to: number): void {
    const text = this.#body.slice(0, to);
    const brackets: number[] = [];
    for (let at = from, mark; (mark = execAt(MARK, text, at));) {
      const [found] = mark;
      at = mark.index + found.length;
      if (found === "[") {
        const end = text[at] === "[" ? this.#wikilink(mark.index) : undefined;
        if (end) at = end;
        else brackets.push(mark.index);
      } else if (found === "]") {
        const start = brackets.pop();
        if (start !== undefined) at = this.#close(start, at);
      } else if (found.startsWith("`")) at = this.#afterCode(text, at, found.length);
      else if (found.startsWith("\n")) brackets.length = 0;
    }
  }

  finish(): Link[] {
    if (this.#definitions.size === 0) return this.#links;
    const keyOf = (label: string) => foldCase(label.trim().replace(/\s+/g, " "));
    const used = new Set(this.#labels.map(keyOf));
    return this.#links.map((link) => {
      const label = this.#definitions.get(link);
      return label === undefined || used.delete(keyOf(label)) ? link : { ...link, unused: true };
    });
  }

  #afterCode(text: string, start: number, ticks: number): number {
    if (start < (this.#unclosed.get(ticks) ?? 0)) return start;
    let end = execAt(CODE_END, text, start);
    for (; end?.[0].startsWith("`"); end = CODE_END.exec(text))
      if (end[0].length === ticks) return CODE_END.lastIndex;
    this.#unclosed.set(ticks, end?.index ?? text.length);
    return start;
  }

  #wikilink(bracket: number): number | undefined {
    const [whole, inside] = execAt(WIKILINK, this.#body, bracket) ?? [];
    if (!whole || !inside) return undefined;
    const length = inside.search(/#|\\?\||$/);
    this.#add(readWikilink(inside), bracket, bracket + whole.length, bracket + 2, length);
    return bracket + whole.length;
  }

  /** Looks at what follows the brackets from `start` to `at`, and returns where to go on. */
  #close(start: number, at: number): number {
    const body = this.#body;
    const defines =
      body[at] === ":" &&
      body[start + 1] !== "^" &&
      LINE_START.test(body.slice(Math.max(0, start - 32), start));
    const [rest, gap = "", destination = ""] = execAt(defines ? DEFINITION : INLINE, body, at) ?? [];
    if (rest === undefined) {
      if (at - start < 1000) this.#labels.push(body.slice(start + 1, at - 1));
      return at;
    }
    const angled = destination.startsWith("<");
    const written = angled ? destination.slice(1, -1) : destination;
    const reference = readHref(written.replace(/\\([!-/:-@[-`{-~])|(&)amp;/g, "$1$2"));
    if (!reference) return at + rest.length;
    const link = this.#add(
      reference,
      start,
      at + rest.length,
      at + gap.length + Number(angled),
      written.search(/#|$/),
    );
    if (defines) this.#definitions.set(link, body.slice(start + 1, at - 1));
    return link.end;
  }

  #add(
    { form, target, fragment }: Reference,
    bracket: number,
    end: number,
    targetStart: number,
    length: number,
  ): Link {
    const embed = this.#body[bracket - 1] === "!" && this.#body[bracket - 2] !== "\\";
    const start = embed ? bracket - 1 : bracket;
    const link = { form, target, fragment, embed, start, end, targetStart, targetEnd: targetStart + length };
    this.#links.push(link);
    return link;
  }
}
