/** Live preview: Markdown looks as it will be read, and its marks show where the cursor is. */
import { syntaxTree } from "@codemirror/language";
import { EditorState, type Extension, type Range } from "@codemirror/state";
import {
  Decoration,
  type DecorationSet,
  type EditorView,
  ViewPlugin,
  type ViewUpdate,
} from "@codemirror/view";
import type { SyntaxNode } from "@lezer/common";
import { Bullet, Picture, TaskBox } from "./widgets.ts";

/** Where an image can be loaded from without leaving the vault, if anywhere. */
export type ImageUrl = (target: string) => Promise<string | undefined> | undefined;

const hidden = Decoration.replace({});
const bullet = Decoration.replace({ widget: new Bullet() });
const linked = Decoration.mark({ class: "md-link" });

const LINE_CLASSES: Partial<Record<string, string>> = {
  FencedCode: "md-block",
  CodeBlock: "md-block",
  Table: "md-table",
  Blockquote: "md-quote",
  HorizontalRule: "md-rule",
};

const lineClassOf = (name: string) =>
  LINE_CLASSES[name] ?? (/Heading\d$/.test(name) ? `md-h${name.slice(-1)}` : undefined);

/** One pass over what is on screen, so that the cost of a keystroke does not depend on the length of the page. */
class Painter {
  readonly found: Range<Decoration>[] = [];
  /** The end of each hidden mark that closes something, by its start. */
  readonly closers = new Map<number, number>();
  readonly #state: EditorState;
  readonly #focused: boolean;
  readonly #imageUrl: ImageUrl;

  constructor(view: EditorView, imageUrl: ImageUrl) {
    this.#state = view.state;
    this.#focused = view.hasFocus;
    this.#imageUrl = imageUrl;
    for (const { from, to } of view.visibleRanges) {
      syntaxTree(view.state).iterate({
        from,
        to,
        enter: ({ node }) => {
          this.#lines(lineClassOf(node.name), Math.max(node.from, from), Math.min(node.to, to));
          this.#marks(node);
        },
      });
    }
  }

  #lines(name: string | undefined, from: number, to: number): void {
    if (!name) return;
    const { doc } = this.#state;
    for (let at = doc.lineAt(from).number; at <= doc.lineAt(to).number; at++) {
      this.found.push(Decoration.line({ class: name }).range(doc.line(at).from));
    }
  }

  #marks(node: SyntaxNode): void {
    const { name, from, to, parent } = node;
    const spaced = this.#state.sliceDoc(to, to + 1) === " " ? to + 1 : to;
    if (name === "ListMark") this.#lines("md-item", from, from);
    if (name === "Link") this.#link(node);
    else if (name === "Image") this.#image(node);
    else if (name === "Escape") this.#conceal(node, from, from + 1);
    else if (name === "QuoteMark") this.#conceal(this.#state.doc.lineAt(from), from, spaced);
    else if (name === "HeaderMark" && parent?.name.startsWith("ATX")) this.#conceal(parent, from, spaced);
    else if (name === "ListMark" && parent?.parent?.name === "BulletList") this.#listMark(node);
    else if (/^(Emphasis|Strikethrough|Code)Mark$/.test(name) && parent && parent.name !== "FencedCode") {
      this.#conceal(parent, from, to);
    }
  }

  #listMark(mark: SyntaxNode): void {
    const task = mark.nextSibling?.getChild("TaskMarker");
    if (!task) return this.#conceal(mark, mark.from, mark.to, bullet);
    const both = { from: mark.from, to: task.to };
    const widget = new TaskBox(this.#state.sliceDoc(task.from, task.to) !== "[ ]");
    this.#conceal(both, mark.from, task.from);
    this.#conceal(both, task.from, task.to, Decoration.replace({ widget }));
  }

  #link(link: SyntaxNode): void {
    const [open, close] = link.getChildren("LinkMark");
    if (!open || !close || open.to === close.from) return;
    const wiki = { from: link.from - 1, to: link.to + 1 };
    const isWiki = /^\[\[.*\]\]$/.test(this.#state.sliceDoc(Math.max(wiki.from, 0), wiki.to));
    const whole = isWiki ? wiki : link.getChild("URL") && link;
    if (!whole) return;
    this.found.push(linked.range(open.to, close.from));
    this.#conceal(whole, whole.from, open.to);
    this.#conceal(whole, close.from, whole.to);
  }

  #image(image: SyntaxNode): void {
    const [target, [open, close]] = [image.getChild("URL"), image.getChildren("LinkMark")];
    const url = target && this.#imageUrl(this.#state.sliceDoc(target.from, target.to).replace(/^<|>$/g, ""));
    if (!url || !open || !close) return;
    const widget = new Picture(url, this.#state.sliceDoc(open.to, close.from));
    this.found.push(Decoration.widget({ widget, side: 1 }).range(image.to));
    this.#conceal(image, image.from, image.to);
  }

  /** Hides a range unless the cursor is in `owner`. */
  #conceal(owner: { from: number; to: number }, from: number, to: number, replacement = hidden): void {
    const { selection, doc } = this.#state;
    if (this.#focused && selection.ranges.some((range) => range.from <= owner.to && range.to >= owner.from))
      return;
    // A view plugin may not replace a line break.
    if (to > doc.lineAt(from).to) return;
    this.found.push(replacement.range(from, to));
    if (to === owner.to && from > owner.from && replacement === hidden) this.closers.set(from, to);
  }
}

export function livePreview(imageUrl: ImageUrl): Extension {
  let closers = new Map<number, number>();
  function paint(view: EditorView): DecorationSet {
    const painter = new Painter(view, imageUrl);
    closers = painter.closers;
    return Decoration.set(painter.found, true);
  }
  const plugin = ViewPlugin.define(
    (view) => ({
      decorations: paint(view),
      update(update: ViewUpdate) {
        const moved =
          update.docChanged || update.viewportChanged || update.selectionSet || update.focusChanged;
        // Redrawing the line would end the composition.
        if (view.composing)
          [this.decorations, closers] = [this.decorations.map(update.changes), new Map<number, number>()];
        else if (moved || syntaxTree(update.state) !== syntaxTree(update.startState))
          this.decorations = paint(view);
      },
    }),
    { decorations: ({ decorations }) => decorations },
  );
  // A cursor that is put after a link's last letter is meant to be after the link, whose end was not to be seen.
  const stepOut = EditorState.transactionFilter.of((transaction) => {
    const { main } = transaction.newSelection;
    if (transaction.docChanged || !transaction.isUserEvent("select") || !main.empty) return transaction;
    let anchor = main.head;
    for (let end = closers.get(anchor); end !== undefined; end = closers.get(anchor)) anchor = end;
    return anchor === main.head ? transaction : [transaction, { selection: { anchor } }];
  });
  return [plugin, stepOut];
}
