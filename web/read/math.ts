import katex from "katex";

/** As MathML, which browsers lay out by themselves: it needs no fonts and no inline styles. */
export function typeset(element: HTMLElement): void {
  katex.render(element.textContent, element, {
    output: "mathml",
    displayMode: element.classList.contains("display"),
    throwOnError: false,
    strict: false,
    maxSize: 20,
  });
}
