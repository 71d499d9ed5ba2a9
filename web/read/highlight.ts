import hljs from "highlight.js/lib/common";

/** Longer code stays plain, since highlighting it would hold up the page. */
const MAX_LENGTH = 20_000;

export function highlight(code: Element, language: string): void {
  const text = code.textContent;
  if (text.length > MAX_LENGTH || !hljs.getLanguage(language)) return;
  code.innerHTML = hljs.highlight(text, { language, ignoreIllegals: true }).value;
}
