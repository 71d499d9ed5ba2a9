/** What pages use beyond GitHub's Markdown: wikilinks, embeds, callouts, math and highlights. */
import type { RendererThis, Token, TokenizerAndRendererExtension, TokenizerThis } from "marked";

export const escapeHtml = (text: string): string =>
  text.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);

interface Rule {
  readonly name: string;
  readonly level: "block" | "inline";
  /** Finds where the rule may next apply, so that plain text or a paragraph stops there. */
  readonly start?: RegExp;
  readonly pattern: RegExp;
  readonly accepts?: (match: RegExpExecArray) => boolean;
  /** Lexes the Markdown that the match holds. */
  readonly inner?: (match: RegExpExecArray, lexer: TokenizerThis["lexer"]) => Token[];
  readonly html: (match: RegExpExecArray, inner: Token[], parser: RendererThis["parser"]) => string;
}

export const extension = (rule: Rule): TokenizerAndRendererExtension => ({
  name: rule.name,
  level: rule.level,
  start: (source) => rule.start?.exec(source)?.index,
  tokenizer(source) {
    const match = rule.pattern.exec(source);
    if (!match || rule.accepts?.(match) === false) return undefined;
    return { type: rule.name, raw: match[0], match, tokens: rule.inner?.(match, this.lexer) ?? [] };
  },
  renderer({ match, tokens = [] }) {
    return rule.html(match as RegExpExecArray, tokens, this.parser);
  },
});

const TONES = {
  good: /^(tip|hint|success|check|done)$/i,
  warn: /^(warning|attention|important|question|help|faq)$/i,
  bad: /^(caution|danger|error|failure|fail|bug|missing)$/i,
};

const callout = extension({
  name: "callout",
  level: "block",
  pattern: /^ {0,3}> ?\[!([\w-]+)\]([+-]?)(.*)((?:\n {0,3}>.*)*)/,
  inner([, kind = "", , title = "", body = ""], lexer) {
    const heading = title.trim() || kind.charAt(0).toUpperCase() + kind.slice(1).toLowerCase();
    return [
      { type: "text", raw: heading, text: heading, tokens: lexer.inline(heading) },
      ...lexer.blockTokens(body.replace(/^ {0,3}> ?/gm, "")),
    ];
  },
  html([, kind = "", fold], tokens, parser) {
    const tone = Object.entries(TONES).find(([, kinds]) => kinds.test(kind))?.[0] ?? "accent";
    const [box, head] = fold ? ["details", "summary"] : ["div", "p"];
    const title = `<${head} class="callout-title">${parser.parseInline(tokens.slice(0, 1))}</${head}>`;
    return `<${box} class="callout ${tone}"${fold === "+" ? " open" : ""}>${title}${parser.parse(tokens.slice(1))}</${box}>`;
  },
});

const wikilink = extension({
  name: "wikilink",
  level: "inline",
  start: /!?\[\[/,
  pattern: /^(!?)\[\[([^[\]|\n]+?)(?:\\?\|([^[\]\n]*))?\]\](?!\()/,
  html([, embed, written = "", label = ""]) {
    const target = escapeHtml(written.trim());
    if (!embed) {
      const text = label || written.replace(/^#/, "").replace("#", " › ");
      return `<a data-wiki="${target}">${escapeHtml(text)}</a>`;
    }
    const width = /^(\d+)(?:x\d+)?$/.exec(label)?.[1];
    return `<img data-wiki="${target}" ${width ? `width="${width}" alt="${target}"` : `alt="${escapeHtml(label) || target}"`}>`;
  },
});

export const mathHtml = (tex: string, display: boolean): string =>
  `<span class="math${display ? " display" : ""}">${escapeHtml(tex.trim())}</span>`;

const mathBlock = extension({
  name: "mathBlock",
  level: "block",
  pattern: /^ {0,3}\$\$((?:[^$]|\$(?!\$))+)\$\$ *(?:\n|$)/,
  html: ([, tex = ""]) => `<p>${mathHtml(tex, true)}</p>`,
});

// Pandoc's rule keeps prices as text: no space inside either dollar sign, and no digit after the second.
const math = extension({
  name: "math",
  level: "inline",
  start: /\$/,
  pattern: /^(?:\$\$([^$]+)\$\$|\$(?!\s)((?:\\.|[^\\$`\n])+)(?<!\s)\$(?!\w))/,
  html: ([, display, inline = ""]) => mathHtml(display ?? inline, display !== undefined),
});

const highlight = extension({
  name: "highlight",
  level: "inline",
  start: /==/,
  pattern: /^==(?![\s=])([^=`\n]+)(?<!\s)==/,
  inner: ([, text = ""], lexer) => lexer.inlineTokens(text),
  html: (_, tokens, parser) => `<mark>${parser.parseInline(tokens)}</mark>`,
});

export const SYNTAX = [callout, wikilink, mathBlock, math, highlight];
