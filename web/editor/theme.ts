import { HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import { EditorView } from "@codemirror/view";
import { tags } from "@lezer/highlight";

const code = { fontFamily: "var(--mono)", fontSize: "0.875em" };
const heading = (fontSize: string) => ({
  fontSize,
  fontWeight: "650",
  lineHeight: "1.3",
  paddingTop: "0.3em",
});

/** The editor is in a shadow root, which the app's colours reach as custom properties and its rules do not. */
export const theme = [
  EditorView.theme({
    "&.cm-focused": { outline: "none" },
    ".cm-scroller": { fontFamily: "inherit", lineHeight: "inherit", overflow: "visible" },
    ".cm-content": { padding: "0 0 30vh", minHeight: "50vh", caretColor: "var(--accent)" },
    ".cm-line": { padding: "0" },
    ".cm-placeholder": { color: "var(--muted)" },
    ".cm-dropCursor": { borderLeftColor: "var(--accent)" },
    ".md-h1": heading("1.5em"),
    ".md-h2": heading("1.3em"),
    ".md-h3": heading("1.1em"),
    ".md-h4, .md-h5, .md-h6": heading("1em"),
    ".md-link": { color: "var(--accent)" },
    ".md-block": { ...code, background: "var(--sunken)", padding: "0 0.9em" },
    ".md-table": code,
    ".md-block span, .md-table span": { fontSize: "inherit" },
    ".md-quote": { borderLeft: "3px solid var(--line)", paddingLeft: "1em" },
    ".md-item": { paddingLeft: "1.15em", textIndent: "-1.15em" },
    ".md-bullet": { color: "var(--muted)", padding: "0 0.15em" },
    ".md-task": { margin: "0 0.15em 0 0", accentColor: "var(--accent)", verticalAlign: "-0.1em" },
    ".md-picture": { display: "block", maxWidth: "100%", borderRadius: "6px" },
    ".cm-tooltip.cm-tooltip-autocomplete": {
      background: "var(--raised)",
      border: "1px solid var(--line)",
      borderRadius: "8px",
      boxShadow: "var(--shadow)",
      overflow: "hidden",
      "& > ul": {
        fontFamily: "inherit",
        fontSize: "0.875rem",
        maxHeight: "18em",
        maxWidth: "min(32em, 90vw)",
      },
      "& > ul > li": { padding: "0.45em 0.8em" },
      "& > ul > li[aria-selected]": { background: "var(--accent-wash)", color: "inherit" },
    },
    ".cm-completionDetail": { color: "var(--muted)", fontStyle: "normal", fontSize: "0.9em" },
  }),
  syntaxHighlighting(
    HighlightStyle.define([
      { tag: tags.strong, fontWeight: "650" },
      { tag: tags.emphasis, fontStyle: "italic" },
      { tag: tags.strikethrough, textDecoration: "line-through" },
      { tag: tags.monospace, ...code, background: "var(--sunken)", borderRadius: "3px" },
      {
        tag: [tags.processingInstruction, tags.url, tags.contentSeparator, tags.comment],
        color: "var(--muted)",
      },
    ]),
  ),
];
