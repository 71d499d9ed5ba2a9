import { describe, expect, test } from "vitest";
import { render } from "./html.ts";

const html = (body, options?) => [...render(body, options)].map((slice) => slice.html).join("");

describe("syntax", () => {
  test.each([
    ["[[a/b]]", '<a data-wiki="a/b">a/b</a>'],
    ["[[Page#Part|words]]", '<a data-wiki="Page#Part">words</a>'],
    ["| a |\n|-|\n| [[Page\\|words]] |", '<a data-wiki="Page">words</a>'],
    ["[[1]](https://example.org)", '<a href="https://example.org">[1]</a>'],
    ["![[cat.png|120x80]]", '<img data-wiki="cat.png" width="120" alt="cat.png">'],
    ['[["><b>]]', '<a data-wiki="&#34;&#62;&#60;b&#62;">'],
    ["`[[code]]`", "<code>[[code]]</code>"],
    ["$a<b$", '<span class="math">a&#60;b</span>'],
    ["$$\na\n\nb\n$$", '<span class="math display">a\n\nb</span>'],
    ["from $5 to $10, or $HOME and $PATH", "from $5 to $10, or $HOME and $PATH"],
    ["==**much**== but a == b == c", "<mark><strong>much</strong></mark> but a == b == c"],
    ["> [!TIP]\n> Body", '<div class="callout good"><p class="callout-title">Tip</p><p>Body</p>'],
    [
      "> [!bug]- *Why*\n> Body",
      '<details class="callout bad"><summary class="callout-title"><em>Why</em></summary>',
    ],
    ["```SQL title\n<b>\n```", '<pre data-language="sql"><code>&#60;b&#62;</code></pre>'],
    ["---\ntitle: [oops\n---\nText", "<code>---\ntitle: [oops\n---</code></pre><p>Text</p>"],
    ["- [x] done", '<span data-task="true"></span> done'],
    ["\uFEFF## First\r\n\r\n## First\r\n", '<h2 id="first">First</h2><h2 id="first-1">First</h2>'],
  ])("%j", (body, expected) => expect(html(body)).toContain(expected));

  test("leaves out only an opening heading that repeats the title", () => {
    expect(html("\n# Orders\n\n# Orders", { title: "orders" })).toBe('<h1 id="orders-1">Orders</h1>');
    expect(html("# Schema", { title: "Orders" })).toContain("Schema");
  });
});

describe("footnotes", () => {
  test("are numbered as they are first cited, and the same note is listed once", () => {
    const page = html("A[^b] B[^a] C[^B] D^[aside] E^[aside]\n[^a]: Ay\n[^b]: *Bee*\n[^unused]: Never");
    expect(page.match(/(?<=>)\d(?=<\/a>)/g)).toEqual(["1", "2", "1", "3", "3"]);
    expect(page.match(/<li id="fn:\d"><p>.*? </g)).toEqual([
      '<li id="fn:1"><p><em>Bee</em> <',
      '<li id="fn:2"><p>Ay <',
      '<li id="fn:3"><p>aside <',
    ]);
  });

  test("join their label to the page's sources, with or without a definition", () => {
    const sources = [
      { id: "a", title: "<A>", resource: "https://example.org/a", author: "team:docs" },
      { id: "b", resource: "all queries in March" },
    ];
    const page = html("One[^a] two[^b]\n\n[^a]: <A>", { sources });
    expect(page).toContain('<a href="https://example.org/a">&#60;A&#62;</a> · team:docs');
    expect(page).toContain("<p>all queries in March ");
    expect(page).not.toContain("<A>");
  });

  test("survive sources that are not mappings", () => {
    expect(html("Text", { sources: ["a.md", 4, null] })).toBe("<p>Text</p>\n");
  });

  test("leave an undefined label as text, and end when one cites itself", () => {
    expect(html("[^a-z]")).toBe("<p>[^a-z]</p>\n");
    expect(html("A[^a]\n\n[^a]: Again[^a]").match(/<li/g)).toHaveLength(1);
  });
});

test("a long table or numbered list goes on across slices", () => {
  const table = [...render(`| a | b |\n|---|--:|\n${"| one | two |\n".repeat(5000)}`)];
  expect(table.length).toBeGreaterThan(3);
  expect(table.flatMap((slice) => slice.html.match(/<td>one<.td>\s*<td align="right">two/g))).toHaveLength(
    5000,
  );
  const [first, second] = render(Array.from({ length: 2000 }, (_, at) => `${at + 1}. item\n`).join(""));
  expect(second.html).toContain(`<ol start="${first.html.match(/<li>/g).length + 1}">`);
});

test.each([`${">".repeat(20_000)} deep`, "*a ".repeat(40_000)])(
  "a block that is too deep or too long is shown as text",
  (body) => {
    expect(html(body)).toMatch(/^<pre/);
  },
);

test("definitions of links and footnotes reach across slices", () => {
  const body = `[far][ref] note[^n]\n\n${"Filler.\n\n".repeat(2000)}[ref]: /far.md\n\n[^n]: The note`;
  const slices = [...render(body)];
  expect(slices.length).toBeGreaterThan(3);
  expect(slices[0].html).toContain('<a href="/far.md">far</a> note<sup>');
  expect(slices.at(-1).html).toContain("The note");
});
