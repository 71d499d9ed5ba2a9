import { describe, expect, test } from "vitest";
import { append, replaceSection, replaceText } from "./text-edits.ts";

const PAGE = "Intro.\n\n# One\n\n- a\n\n## Deep\n\nText.\n\n# Two\n\n```\n# not a heading\n```\n";

describe("append", () => {
  test.each([
    ["", "New.", undefined, "New.\n"],
    ["Old.", "New.", undefined, "Old.\n\nNew.\n"],
    ["Old.\r\n", "A\nB\n", undefined, "Old.\r\n\r\nA\r\nB\r\n"],
    ["- a\n", "- b", undefined, "- a\n- b\n"],
    ["| a |\n", "| b |", undefined, "| a |\n| b |\n"],
    ["# A\n\nOld.\n\n# B\n", "New.", "A", "# A\n\nOld.\n\nNew.\n\n# B\n"],
    ["# A\n# B\n", "New.", "A", "# A\n\nNew.\n\n# B\n"],
  ])("%j and %j", (body, text, section, result) => {
    expect(append(body, text, section)).toBe(result);
  });
});

describe("replaceSection", () => {
  test("keeps the heading, and takes the subsections", () => {
    expect(replaceSection(PAGE, "one", "New.")).toBe(PAGE.replace("- a\n\n## Deep\n\nText.", "New."));
  });

  test("does not double a heading that is sent along", () => {
    expect(replaceSection(PAGE, "## Deep", "## Deeper\n\nNew.")).toBe(
      PAGE.replace("Deep\n\nText.", "Deeper\n\nNew."),
    );
  });

  test("names the sections that there are, and never guesses between twins", () => {
    expect(() => replaceSection(PAGE, "not a heading", "")).toThrow('Its sections are "One", "Deep", "Two".');
    expect(() => replaceSection("# A\n# A\n", "A", "x")).toThrow('"#a", "#a-1"');
    expect(replaceSection("# A\n# A\n", "#a-1", "x")).toBe("# A\n# A\n\nx\n");
  });
});

describe("replaceText", () => {
  test("takes both texts literally, in the page's line ends", () => {
    expect(replaceText("a.*\r\nb\nc", "a.*\nb", "$&\n$1", 1)).toBe("$&\r\n$1\nc");
  });

  test("counts the matches", () => {
    expect(() => replaceText("x\ny\nx\n", "x", "z", 1)).toThrow("matches 2 times, not 1 (lines 1, 3");
    expect(replaceText("x\ny\nx\n", "x", "z", 2)).toBe("z\ny\nz\n");
    expect(replaceText("x\n# S\nx\n", "x", "z", 1, "S")).toBe("x\n# S\nz\n");
  });

  test("quotes a near miss", () => {
    expect(() => replaceText("It’s  **very** slow.", "it's very slow", "", 1)).toThrow(
      '"It’s  **very** slow"',
    );
  });
});
