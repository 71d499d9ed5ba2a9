import { ParseContext } from "@codemirror/language";
import { EditorState } from "@codemirror/state";
import { expect, test } from "vitest";
import { markdown } from "./language.ts";

const FILLER = "Some *text*.\n\n".repeat(20_000);

/** The tree of a long page whose `‹›` is on the screen, and the names of the nodes there, innermost first. */
function parseAround(marked) {
  const at = FILLER.length + marked.indexOf("‹›");
  const state = EditorState.create({ doc: FILLER + marked.replace("‹›", "") + FILLER });
  const context = ParseContext.create(markdown.parser, state, { from: at, to: at + 100 });
  context.work(Infinity);
  const names = [];
  for (let node = context.tree.resolveInner(at); node; node = node.parent) names.push(node.name);
  return { names, tree: context.tree };
}

test("a long page is parsed only near the screen", () => {
  const { names, tree } = parseAround("**bo‹›ld**\n\n");
  expect(names).toEqual(["StrongEmphasis", "Paragraph", "Document"]);
  expect(tree.topNode.getChildren("Paragraph").length).toBeLessThan(400);
});

test("a block that began far above the screen is still what it is", () => {
  expect(parseAround(`\`\`\`\n${"# code\n".repeat(2000)}# co‹›de\n\`\`\`\n`).names).toContain("FencedCode");
  expect(parseAround(`- top\n${"    - item\n".repeat(1000)}    - it‹›em\n\n`).names).toContain("ListItem");
});
