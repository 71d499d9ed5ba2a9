import fc from "fast-check";
import { marked } from "marked";
import { expect, test } from "vitest";
import { Directory, resolveLink } from "./directory.ts";
import { linksOf } from "./field-links.ts";
import { parseFile } from "./file.ts";
import { markdownLink } from "./link-text.ts";
import { linksIn } from "./links.ts";
import { readHref } from "./references.ts";
import { pathFault } from "./paths.ts";

function markedTargets(body) {
  const targets = [];
  void marked.walkTokens(marked.lexer(body), ({ type, href }) => {
    if (type === "link" || type === "image") targets.push(readHref(href)?.target);
  });
  return new Set(targets.filter((target) => target !== undefined));
}

const INLINE = [
  ...[
    "[a](T.md)",
    "[a](<T x.md#top> 'title')",
    "![a](T.png)",
    "[![a](T.png)](T.md)",
    "[a [b] c](T_(1).md)",
    "[a](T%20x.md)",
  ],
  ...[
    "`[a](T.md)`",
    "``a ` [a](T.md)``",
    "\\[a](T.md)",
    "[a] (T.md)",
    "[a](T x.md)",
    "[a](https://x.org/T.md)",
  ],
  ...["[`]`](T.md)", "[a](T\\).md)", "x <!-- [a](T.md) --> y", "**[a](T.md)**", "words", "[a]( T.md )"],
];
const BLOCKS = [
  ...[
    "@",
    "@ @\n@",
    "# @",
    "> @\n> @",
    "- @\n- @",
    "1. @\n\n   @",
    "- a\n    - @\n\n      @",
    "| @ | b |\n|--|--|\n| c | @ |",
  ],
  ...[
    "```js\n@\n```",
    "````\n```\n@\n````",
    "~~~\n@\n~~~",
    "p\n\n    @",
    "p\n    @",
    "- a\n\n      @",
    "> ```\n> @\n> ```",
  ],
  ...[
    "1. a\n   ```\n   @\n   ```\n   @",
    "<!--\n@\n-->",
    "a ` b\n\n@",
    "[x][T]\n\n[T]: T.md 'title'",
    "[T]\n\n[T]: <T.md>",
    "[T]: T.md",
  ],
];

test("the scanner finds the links that marked does", () => {
  const block = fc.tuple(fc.constantFrom(...BLOCKS), fc.constantFrom(...INLINE), fc.constantFrom(...INLINE));
  fc.assert(
    fc.property(fc.array(block, { maxLength: 5 }), fc.constantFrom("\n", "\r\n"), (blocks, lineEnd) => {
      const parts = blocks.map(([shape, one, other], n) =>
        shape.replace("@", one).replaceAll("@", other).replaceAll("T", `t${n}`),
      );
      const body = parts.join("\n\n").replaceAll("\n", lineEnd);
      expect(
        new Set(
          linksIn(body)
            .filter(({ unused }) => !unused)
            .map(({ target }) => target),
        ),
      ).toEqual(markedTargets(body));
    }),
    { numRuns: 1000 },
  );
});

test("a link's offsets cut out its target as written", () => {
  const body =
    "[a](x%20y.md#top) ![[ pic.png |80]] | [[N#H\\|label]] | [^1]: note\n\n[ref]: <a b.md>\n[[1]](n.md)";
  expect(
    linksIn(body).map((link) => [body.slice(link.targetStart, link.targetEnd), link.target, link.fragment]),
  ).toEqual([
    ["x%20y.md", "x y.md", "top"],
    [" pic.png ", "pic.png", undefined],
    ["N", "N", "H"],
    ["a b.md", "a b.md", undefined],
    ["n.md", "n.md", undefined],
  ]);
});

test("path fields and wikilinks in the frontmatter are links, and descriptions and URLs are not", () => {
  const sources =
    "sources:\n- resource: /a.md\n- resource: all queries in X\n- resource: https://x.org/b.md\n";
  const { content } = parseFile(
    `---\n${sources}executor: { resource: 'run.py' }\nup: ["[[Home]]"]\nother: /c.md\n---\n`,
  );
  expect(linksOf(content).map(({ field, target }) => `${field} ${target}`)).toEqual([
    "sources /a.md",
    "executor run.py",
    "up Home",
  ]);
});

test("a written link leads to any path and shows any text", () => {
  const path = fc
    .array(fc.string({ unit: fc.constantFrom(..."aé土 %#?()<>[]\\\"'`|&:;\t2"), minLength: 1 }), {
      minLength: 1,
      maxLength: 3,
    })
    .map((parts) => `${parts.join("/")}.md`);
  fc.assert(
    fc.property(
      path.filter((each) => !pathFault(each)),
      fc.option(path, { nil: undefined }),
      fc.string(),
      (path, from, text) => {
        const body = markdownLink({ path, from, text });
        const [link, ...others] = linksIn(body);
        expect([others, markedTargets(body)]).toEqual([[], new Set([link.target])]);
        expect(resolveLink(new Directory([{ id: "aa", path }]), from ?? "x/y.md", link).page.path).toBe(path);
      },
    ),
    { numRuns: 500 },
  );
});

const directory = new Directory([
  ...[
    "README.md",
    "a/here.md",
    "a/v1.2 plan.md",
    "b/same.md",
    "b/c/same.md",
    "img/bed.png",
    "d/index.md",
    "Crème.md",
  ].map((path) => ({ id: path, path })),
  { id: "day", path: "daily/0304.md", title: "March: 4", aliases: ["Pruning day"] },
]);

test.each([
  ["[x](v1.2%20plan.md#top)", "a/v1.2 plan.md"],
  ["[x](../readme)", "README.md"],
  ["[x](/Cre\u0300me.md)", "Crème.md"],
  ["[x](#below)", "a/here.md"],
  ["[x](/d/)", "d/index.md"],
  ["[x](../b/c/)", "folder b/c"],
  ["[x](/b/index.md)", "folder b"],
  ["[x](README.md)", "missing a/README.md"],
  ["[x](100%.png)", "missing a/100%.png"],
  ["[x](../../out.md)", "outside"],
  ["[[v1.2 plan]]", "a/v1.2 plan.md"],
  ["[[same]]", "b/same.md"],
  ["[[c/same]]", "b/c/same.md"],
  ["![[bed.png]]", "img/bed.png"],
  ["[[march: 4]]", "daily/0304.md"],
  ["[[Pruning day#Tasks|then]]", "daily/0304.md"],
  ["[[Compost bins]]", "missing Compost bins.md"],
])("%s leads to %s", (body, expected) => {
  const to = resolveLink(directory, "a/here.md", linksIn(body)[0]);
  expect(to.kind === "page" ? to.page.path : `${to.kind} ${to.path ?? ""}`.trim()).toBe(expected);
});
