import hljs from "highlight.js/lib/common";

/** Longer code stays plain, since highlighting it would hold up the page. */
const MAX_LENGTH = 20_000;

export async function highlight(code: Element, language: string): Promise<void> {
  const text = code.textContent;
  if (text.length > MAX_LENGTH || !hljs.getLanguage(language)) return;
  // Each block gets a task of its own.
  await new Promise((resolve) => setTimeout(resolve));
  code.innerHTML = hljs.highlight(text, { language, ignoreIllegals: true }).value;
}
