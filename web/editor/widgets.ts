import { type EditorView, WidgetType } from "@codemirror/view";

/** Stands for a list's mark. */
export class Bullet extends WidgetType {
  override toDOM(): HTMLElement {
    return Object.assign(document.createElement("span"), { className: "md-bullet", textContent: "•" });
  }
}

/** Stands for `[ ]` or `[x]`. From the keyboard the mark itself is edited, so the box takes no focus. */
export class TaskBox extends WidgetType {
  readonly #done: boolean;

  constructor(done: boolean) {
    super();
    this.#done = done;
  }

  override eq(other: TaskBox): boolean {
    return other.#done === this.#done;
  }

  override toDOM(view: EditorView): HTMLElement {
    const box = document.createElement("input");
    Object.assign(box, {
      type: "checkbox",
      className: "md-task",
      checked: this.#done,
      tabIndex: -1,
      ariaLabel: "Done",
    });
    box.addEventListener("mousedown", (event) => event.preventDefault());
    box.addEventListener("change", () => {
      const from = view.posAtDOM(box) + 1;
      view.dispatch({ changes: { from, to: from + 1, insert: this.#done ? " " : "x" }, userEvent: "input" });
    });
    return box;
  }
}

export class Picture extends WidgetType {
  readonly #url: Promise<string | undefined>;
  readonly #alt: string;

  constructor(url: Promise<string | undefined>, alt: string) {
    super();
    this.#url = url;
    this.#alt = alt;
  }

  override eq(other: Picture): boolean {
    return other.#url === this.#url && other.#alt === this.#alt;
  }

  override toDOM(view: EditorView): HTMLElement {
    const image = Object.assign(new Image(), { className: "md-picture", alt: this.#alt });
    void this.#url.then((url) => url && (image.src = url));
    image.addEventListener("load", () => view.requestMeasure());
    return image;
  }

  override ignoreEvent(): boolean {
    return false;
  }
}
