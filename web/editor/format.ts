/** The commands behind the formatting keys and the toolbar. Each undoes itself when run again. */
import { type ChangeSpec, EditorSelection, type Line, type StateCommand } from "@codemirror/state";

/** How many of `char` stand in a row at the start of `text`. */
const runOf = (char: string, text: Iterable<string>) => [...text, ""].findIndex((next) => next !== char);

function wrapIn(mark: string): StateCommand {
  return ({ state, dispatch }) => {
    const [char, size] = [mark.charAt(0), mark.length];
    const change = state.changeByRange((range) => {
      const word = (range.empty && state.wordAt(range.head)) || range;
      const text = state.sliceDoc(word.from, word.to);
      // Markdown takes no emphasis that starts or ends in a space.
      const from = word.from + text.length - text.trimStart().length;
      const to = from + text.trim().length;
      const before = runOf(char, Array.from(state.sliceDoc(Math.max(from - 3, 0), from)).reverse());
      const run = Math.min(before, runOf(char, state.sliceDoc(to, to + 3)));
      const wrapped = mark === "*" ? run % 2 === 1 : run >= size;
      const shift = wrapped ? -size : size;
      return {
        changes: [from, to].map((at, side) =>
          wrapped ? { from: at - (1 - side) * size, to: at + side * size } : { from: at, insert: mark },
        ),
        range: range.empty
          ? EditorSelection.cursor(range.head + shift)
          : EditorSelection.range(from + shift, to + shift),
      };
    });
    dispatch(state.update(change, { userEvent: "input.format", scrollIntoView: true }));
    return true;
  };
}

const BLOCK_MARK = /^(\s*)(#{1,6} |> ?|[-*+] \[[ xX]\] |[-*+] |\d+[.)] )?/;

function startLines(isOurs: RegExp, markFor: (index: number) => string): StateCommand {
  return ({ state, dispatch }) => {
    const lines = new Map<number, Line>();
    for (const { from, to } of state.selection.ranges) {
      for (let at = state.doc.lineAt(from).number; at <= state.doc.lineAt(to).number; at++) {
        lines.set(at, state.doc.line(at));
      }
    }
    const marks = [...lines.values()]
      .filter(({ text }) => lines.size === 1 || text.trim())
      .map(({ from, text }) => {
        const [, indent = "", mark = ""] = BLOCK_MARK.exec(text) ?? [];
        return { from: from + indent.length, mark };
      });
    const removing = marks.every(({ mark }) => isOurs.test(mark));
    const changes = state.changes(
      marks.map(({ from, mark }, index): ChangeSpec => {
        return { from, to: from + mark.length, insert: removing ? "" : markFor(index) };
      }),
    );
    dispatch(
      state.update({ changes, selection: state.selection.map(changes, 1), userEvent: "input.format" }),
    );
    return true;
  };
}

const link: StateCommand = ({ state, dispatch }) => {
  const change = state.changeByRange(({ from, to }) => ({
    changes: [
      { from, insert: "[" },
      { from: to, insert: "]()" },
    ],
    range: EditorSelection.cursor(from === to ? from + 1 : to + 3),
  }));
  dispatch(state.update(change, { userEvent: "input.format", scrollIntoView: true }));
  return true;
};

export const formats = {
  heading: { label: "Heading", key: "Mod-Shift-h", run: startLines(/^#/, () => "## ") },
  bold: { label: "Bold", key: "Mod-b", run: wrapIn("**") },
  italic: { label: "Italic", key: "Mod-i", run: wrapIn("*") },
  strike: { label: "Strike through", key: "Mod-Shift-x", run: wrapIn("~~") },
  code: { label: "Code", key: "Mod-`", run: wrapIn("`") },
  link: { label: "Link", key: "Mod-Shift-u", run: link },
  bullets: { label: "Bulleted list", key: "Mod-Shift-8", run: startLines(/^[-*+] $/, () => "- ") },
  numbers: {
    label: "Numbered list",
    key: "Mod-Shift-7",
    run: startLines(/^\d/, (index) => `${index + 1}. `),
  },
  tasks: { label: "Task list", key: "Mod-Shift-9", run: startLines(/\] $/, () => "- [ ] ") },
  quote: { label: "Quote", key: "Mod-Shift-.", run: startLines(/^>/, () => "> ") },
} as const;
