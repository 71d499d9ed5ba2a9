/** Files that are pasted, dropped or picked become attachments, with a link where they were put. */
import { type EditorState, StateEffect, StateField } from "@codemirror/state";
import { EditorView } from "@codemirror/view";

/** Stores a file and returns the Markdown that links to it, or nothing if that failed. */
export type Attach = (file: File) => Promise<string | undefined>;

const reserve = StateEffect.define<readonly [upload: symbol, at: number | undefined]>();

/** Where the link of each file that is being stored will go. The text may change meanwhile. */
const places = StateField.define<ReadonlyMap<symbol, number>>({
  create: () => new Map(),
  update(before, { changes, effects }) {
    const after = new Map([...before].map(([upload, at]) => [upload, changes.mapPos(at)]));
    for (const [upload, at] of effects.filter((effect) => effect.is(reserve)).map(({ value }) => value)) {
      if (at === undefined) after.delete(upload);
      else after.set(upload, at);
    }
    return after;
  },
});

const cursorOf = (state: EditorState) => state.selection.main.head;

export async function insertFiles(
  view: EditorView,
  files: readonly File[],
  attach: Attach,
  at = cursorOf(view.state),
) {
  const upload = Symbol();
  view.dispatch({ effects: reserve.of([upload, at]) });
  const links = [];
  for (const file of files) links.push(await attach(file));
  const [from = 0, insert] = [view.state.field(places).get(upload), links.filter(Boolean).join("\n")];
  view.dispatch({
    changes: { from, insert },
    selection: cursorOf(view.state) === from ? { anchor: from + insert.length } : undefined,
    effects: reserve.of([upload, undefined]),
    userEvent: "input.paste",
  });
}

export function takingFiles(attach: Attach) {
  const take = (view: EditorView, transfer: DataTransfer | null, at?: number) => {
    const files = [...(transfer?.files ?? [])];
    if (files.length > 0) void insertFiles(view, files, attach, at);
    return files.length > 0;
  };
  return [
    places,
    EditorView.domEventHandlers({
      // Office programs put a picture of the selection beside its text, and it is the text that is meant.
      paste: ({ clipboardData: data }, view) =>
        !(data?.types.includes("text/html") && data.getData("text/plain")) && take(view, data),
      drop(event, view) {
        const taken = take(view, event.dataTransfer, view.posAtCoords(event) ?? undefined);
        if (taken) event.stopPropagation();
        return taken;
      },
    }),
  ];
}
