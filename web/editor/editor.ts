/** Joins CodeMirror to a session. */
import { defaultKeymap, history, historyKeymap, indentLess, indentMore } from "@codemirror/commands";
import { markdownKeymap, pasteURLAsLink } from "@codemirror/lang-markdown";
import { Annotation, type StateCommand, Transaction } from "@codemirror/state";
import { dropCursor, EditorView, highlightSpecialChars, keymap, placeholder } from "@codemirror/view";
import type { Page } from "../../core/vault/page.ts";
import { linkCompletion, type Linking } from "./completion.ts";
import { type Attach, takingFiles } from "./files.ts";
import { formats } from "./format.ts";
import type { Journal } from "./journal.ts";
import { markdown } from "./language.ts";
import { type ImageUrl, livePreview } from "./preview.ts";
import { type Bodies, Session, type SessionState } from "./session.ts";
import { theme } from "./theme.ts";

export interface EditorPorts extends Linking {
  readonly bodies: Bodies;
  readonly journal: Journal;
  readonly attach: Attach;
  readonly imageUrl: ImageUrl;
  readonly report: (state: SessionState) => void;
  readonly done: () => void;
}

/** Room for the bars above and below, when the cursor is scrolled into view. */
const MARGINS = { top: 110, bottom: 72 };

const remote = Annotation.define<true>();

/** Anywhere else Tab moves the focus on, so the keyboard is never trapped. */
const inList =
  (command: StateCommand): StateCommand =>
  (target) =>
    /^\s*(?:[-*+]|\d+[.)]) /.test(target.state.doc.lineAt(target.state.selection.main.head).text) &&
    command(target);

export function openEditor(host: HTMLElement, page: Page, ports: EditorPorts) {
  const session: Session = new Session(page, ports.bodies, ports.journal, {
    receive: (changes) =>
      view.dispatch({ changes, annotations: [remote.of(true), Transaction.addToHistory.of(false)] }),
    composing: () => view.compositionStarted,
    report: ports.report,
  });
  // CodeMirror's styles pass the content security policy only as a shadow root's adopted sheets.
  const root = host.attachShadow({ mode: "open" });
  const view = new EditorView({
    doc: session.doc,
    parent: root,
    root,
    dispatchTransactions(transactions) {
      for (const each of transactions)
        if (each.docChanged && !each.annotation(remote)) session.type(each.changes);
      view.update(transactions);
    },
    extensions: [
      markdown,
      theme,
      livePreview(ports.imageUrl),
      linkCompletion(ports),
      takingFiles(ports.attach),
      pasteURLAsLink,
      history(),
      dropCursor(),
      highlightSpecialChars(),
      placeholder("Write, or type [[ to link a page"),
      keymap.of([
        ...Object.values(formats),
        { key: "Tab", run: inList(indentMore), shift: inList(indentLess) },
        { key: "Mod-s", run: () => Boolean(session.save()) },
        ...markdownKeymap,
        ...historyKeymap,
        ...defaultKeymap,
        { key: "Escape", run: () => (ports.done(), true) },
      ]),
      EditorView.lineWrapping,
      EditorView.scrollMargins.of(() => MARGINS),
      EditorView.contentAttributes.of({
        "aria-label": "Page text",
        spellcheck: "true",
        autocorrect: "on",
        autocapitalize: "sentences",
      }),
      EditorView.domEventObservers({
        // The composed text reaches the state just after this event.
        compositionend: () => void setTimeout(() => void session.refresh(), 50),
      }),
    ],
  });
  return { session, view };
}
