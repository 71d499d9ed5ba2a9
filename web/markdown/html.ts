import { Marked, type RendererObject, type Token, type Tokens } from "marked";
import { anchorMaker, plainText } from "../../core/okf/titles.ts";
import { Footnotes, type Source } from "./footnotes.ts";
import { type Slice, slicesOf } from "./slices.ts";
import { escapeHtml, mathHtml, SYNTAX } from "./syntax.ts";

/** Unsanitised HTML, and the Markdown that it came from. */
export interface Rendered extends Slice {
  readonly html: string;
}

export interface RenderOptions {
  readonly sources?: readonly Source[];
  /** A top heading that opens the body with these words is left out, as the page's title already shows them. */
  readonly title?: string;
}

const LINK_DEFINITION = /^ {0,3}\[[^\]^\n][^\]\n]*\]: *\S.*/gm;

/** Frontmatter that does not parse stays in the body. */
const UNREAD_FRONTMATTER = /^\uFEFF?---\r?\n[\w-]+:[^]*?\n---(?=\r?\n|$)/;
/** A single block that is longer would hold up the page, and is shown as plain text. */
const MAX_BLOCK = 100_000;

const asCode = (text: string, language = "") =>
  `<pre data-language="${escapeHtml(language)}"><code>${escapeHtml(text)}</code></pre>`;

const repeatsTitle = ({ depth, text }: Tokens.Heading, title?: string) =>
  depth === 1 && plainText(text).toLowerCase() === title?.toLowerCase();

function renderer(isTitle: (heading: Tokens.Heading) => boolean): RendererObject {
  const anchorFor = anchorMaker();
  return {
    heading(heading) {
      const { depth, text, tokens } = heading;
      const anchor = escapeHtml(anchorFor(plainText(text)));
      if (isTitle(heading)) return "";
      return `<h${depth} id="${anchor}">${this.parser.parseInline(tokens)}</h${depth}>`;
    },
    code({ text, lang = "" }) {
      const [language = ""] = lang.toLowerCase().split(/[\s{]/);
      return language === "math" ? `<p>${mathHtml(text, true)}</p>` : asCode(text, language);
    },
    checkbox: ({ checked }) => `<span data-task="${checked}"></span> `,
  };
}

/** Renders a body one slice at a time, and last of all its footnotes. */
export function* render(body: string, { sources = [], title }: RenderOptions = {}): Generator<Rendered> {
  const footnotes = new Footnotes(body, sources);
  let opening: Token | undefined;
  const marked = new Marked({
    extensions: [...SYNTAX, ...footnotes.syntax],
    renderer: renderer((heading) => heading === opening && repeatsTitle(heading, title)),
  });
  const { links } = marked.lexer((body.match(LINK_DEFINITION) ?? []).join("\n\n"));
  const lex = (text: string) => {
    const lexer = new marked.Lexer(marked.defaults);
    lexer.tokens.links = Object.create(links) as typeof links;
    return lexer.lex(text.replace(/^\uFEFF/, ""));
  };
  function htmlOf(text: string): string {
    try {
      if (text.length > MAX_BLOCK) return asCode(text);
      const tokens = lex(text);
      opening ??= tokens.find(({ type }) => type !== "space");
      return marked.parser(tokens);
    } catch {
      // Quotes or lists nested thousands deep overflow the stack.
      return asCode(text);
    }
  }
  for (const slice of slicesOf(body)) {
    const unread = (slice.at === 0 && UNREAD_FRONTMATTER.exec(slice.text)?.[0]) || "";
    yield {
      ...slice,
      html: (unread && asCode(unread)) + htmlOf((slice.head ?? "") + slice.text.slice(unread.length)),
    };
  }
  const html = footnotes.html(htmlOf);
  if (html) yield { at: body.length, text: "", html };
}

/** Whether each task of some Markdown is ticked, in the order that they are rendered. */
export function taskStates(text: string): boolean[] {
  const html = [...render(text)].map((slice) => slice.html).join("");
  return Array.from(html.matchAll(/<span data-task="(true|false)">/g), ([, state]) => state === "true");
}
