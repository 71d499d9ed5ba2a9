import { EditorState } from "@codemirror/state";
import { expect, test } from "vitest";
import { formats } from "./format.ts";

/** `‹` and `›` stand around the selection. */
function run(name, marked) {
  const [anchor, head] = [marked.indexOf("‹"), marked.indexOf("›") - 1];
  let state = EditorState.create({ doc: marked.replace(/[‹›]/g, ""), selection: { anchor, head } });
  formats[name].run({ state, dispatch: (transaction) => (state = transaction.state) });
  const { from, to } = state.selection.main;
  return `${state.sliceDoc(0, from)}‹${state.sliceDoc(from, to)}›${state.sliceDoc(to)}`;
}

test.each([
  ["bold", "a ‹word› b", "a **‹word›** b"],
  ["bold", "a wo‹›rd", "a **wo‹›rd**"],
  ["bold", "a ‹› b", "a **‹›** b"],
  ["italic", "**‹word›**", "***‹word›***"],
  ["code", "‹x›", "`‹x›`"],
  ["heading", "Ti‹›tle", "## Ti‹›tle"],
  ["bullets", "‹›", "- ‹›"],
  ["numbers", "o‹ne\n\n  tw›o", "1. o‹ne\n\n  2. tw›o"],
  ["tasks", "jo‹›b", "- [ ] jo‹›b"],
])("%s turns %j into %j, and back", (name, plain, formatted) => {
  expect(run(name, plain)).toBe(formatted);
  expect(run(name, formatted)).toBe(plain);
});

test("spaces stay outside emphasis, one kind of list replaces another, and a link waits for its address", () => {
  expect(run("bold", "a‹ word ›b")).toBe("a **‹word›** b");
  expect(run("tasks", "- jo‹›b")).toBe("- [ ] jo‹›b");
  expect(run("link", "‹here›")).toBe("[here](‹›)");
});
