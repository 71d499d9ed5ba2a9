import fc from "fast-check";
import { describe, expect, test, vi } from "vitest";
import { resolveLink } from "../okf/directory.ts";
import { parseFile } from "../okf/file.ts";
import { Replica } from "../replica.ts";
import { MemoryStore } from "../store/memory.ts";
import { exchange, newMember, newVault, pageAt, write } from "../testing/replicas.ts";
import { Catalog } from "./catalog.ts";
import { manifestRow } from "./segment.ts";

async function vaultOf(files) {
  const replica = await newVault();
  await replica.changeMany(Object.entries(files), (draft, [path, text]) =>
    draft.create({ path, content: parseFile(text).content }),
  );
  return { replica, catalog: Catalog.of(replica) };
}

const numbered = (count, text) =>
  Object.fromEntries(Array.from({ length: count }, (_, n) => [`p${n}.md`, text(n)]));
const paths = (items) => items.map(({ path }) => path);
const manifestOf = (replica) => replica.ports.cache.read((snapshot) => manifestRow.get(snapshot, ""));

const GARDEN = {
  "soil/Compost.md":
    "---\ntype: Guide\ntags: [Soil, how/to]\naliases: [Black gold]\nyield: 1.10\n---\nTurn the heap. See [[Worms]].\n",
  "soil/loam.md":
    "---\ntype: Big Guide\ntags: [soil]\nstale_after: 2020-01-01\n---\nLoam likes [compost](Compost.md), and a *Café* table.\n",
  "trust.md":
    "---\ntype: Note\ntitle: 1984\nverified: { by: human:kim }\nsources:\n  - resource: /soil/loam.md\n---\nThe `order_id` heap turns. [[Worms]] [[Bees]]\n",
  "土壌.md": "堆肥を混ぜると水はけが良くなります。한국어를 배워요 ภาษาไทยง่าย Straße ＡＢＣ\n",
  "order.md": "An id, in some order. [[black gold]] `[[Not a link]]` ![](gone.png)\n",
};

describe("search", async () => {
  const { catalog } = await vaultOf(GARDEN);

  test.each([
    ["compost", ["soil/Compost.md", "soil/loam.md"]],
    ["CAFE tables", ["soil/loam.md"]],
    ["loa lik", ["soil/loam.md"]],
    ["order_id", ["trust.md"]],
    ['"turn the heap"', ["soil/Compost.md"]],
    ['"likes compost and"', ["soil/loam.md"]],
    ['"heap the"', []],
    ['"compos"', []],
    ["heap -turns", ["soil/Compost.md"]],
    ['heap -"the heap"', ["trust.md"]],
    ["how do I turn the compost", ["soil/Compost.md"]],
    ["1984", ["trust.md"]],
    ...["堆肥", "水はけ", "肥", "한국어", "ไทย", "strasse", "abc"].map((query) => [query, ["土壌.md"]]),
    ["混ぜ堆肥", []],
    ["type:guide", ["soil/Compost.md"]],
    ['type:"big guide"', ["soil/loam.md"]],
    ["tag:#how", ["soil/Compost.md"]],
    ["tag:so", []],
    ["folder:soil/ is:fresh", ["soil/Compost.md"]],
    ["is:stale", ["soil/loam.md"]],
    ["heap trust:human", ["trust.md"]],
    ["heap -folder:soil", ["trust.md"]],
    ["(*)[+", []],
  ])("%s finds %j", async (query, expected) => {
    expect(paths((await catalog.search(query)).hits)).toEqual(expected);
  });

  test("marks the match in a snippet without Markdown", async () => {
    const [{ snippet }] = (await catalog.search("cafe")).hits;
    expect(snippet.text).toBe("Loam likes compost, and a Café table.");
    expect(snippet.marks.map((mark) => snippet.text.slice(...mark))).toEqual(["Café"]);
  });

  test("falls back on some of the words, and says so", async () => {
    expect(await catalog.search("unicorn cafe")).toMatchObject({
      loose: true,
      hits: [{ path: "soil/loam.md" }],
    });
  });

  test("takes any text as a query", () =>
    fc.assert(
      fc.asyncProperty(fc.string({ unit: "binary" }), async (query) => void (await catalog.search(query))),
    ));

  test("pages through hits, phrases too", async () => {
    const { catalog } = await vaultOf(numbered(90, (n) => (n % 3 ? "red, then fox" : "red fox")));
    const pages = await Promise.all([0, 20].map((offset) => catalog.search('"red fox"', { offset })));
    expect(new Set(pages.flatMap(({ hits }) => paths(hits))).size).toBe(30);
    expect(pages[1]).toMatchObject({ total: 30, exact: true });
  });

  test.each([
    ["comp", "soil/Compost.md"],
    ["gold bl", "soil/Compost.md"],
    ["cmpst", "soil/Compost.md"],
    ["compsot", "soil/Compost.md"],
    ["soil/lo", "soil/loam.md"],
  ])("%s suggests %s", async (typed, path) => expect((await catalog.suggest(typed))[0].path).toBe(path));
});

test("summaries, tags, backlinks, wanted pages and the graph", async () => {
  const { replica, catalog } = await vaultOf(GARDEN);
  expect(await catalog.summaries({ tag: "soil" })).toMatchObject([
    { title: "Compost", type: "Guide", stale: false, trust: "unverified", fields: [["yield", "1.10"]] },
    { title: "loam", stale: true },
  ]);
  expect(await catalog.tags()).toEqual([
    { name: "Soil", count: 2 },
    { name: "how/to", count: 1 },
  ]);
  expect((await catalog.backlinks(await pageAt(replica, "soil/Compost.md"))).pages).toMatchObject([
    { path: "order.md" },
    { path: "soil/loam.md", context: { text: "Loam likes compost, and a Café table.", marks: [[11, 18]] } },
  ]);
  expect(paths((await catalog.backlinks(await pageAt(replica, "soil/loam.md"))).pages)).toEqual(["trust.md"]);
  expect((await catalog.wanted()).map(({ path, referrers }) => [path, referrers.length])).toEqual([
    ["Worms.md", 2],
    ["Bees.md", 1],
  ]);
  expect((await catalog.graph()).edges.length).toBe(2 * 3);
});

test("links bind late: a page that arrives is no longer wanted, and one that goes is again", async () => {
  const { replica, catalog } = await vaultOf(GARDEN);
  const other = await newMember(replica);
  await catalog.update();
  await write(other, "animals/x.md", "# Worms\n");
  await exchange(replica, other);
  const page = await pageAt(replica, "animals/x.md");
  expect([paths(await catalog.wanted()), (await catalog.backlinks(page)).total]).toEqual([["Bees.md"], 2]);
  await replica.change((draft) => draft.delete(page));
  expect(paths(await catalog.wanted())).toEqual(["Worms.md", "Bees.md"]);
});

test("I8: after any edits, by two processes, the catalog answers as one made from nothing", async () => {
  const edit = fc.record({ kind: fc.nat(5), page: fc.nat(19), other: fc.nat(19), process: fc.nat(1) });
  const answers = async (catalog) => [
    await catalog.summaries(),
    await catalog.wanted(),
    await catalog.tags(),
    paths((await catalog.search("word1", { limit: 99 })).hits).sort(),
    await catalog.suggest("p1", 99),
  ];
  await fc.assert(
    fc.asyncProperty(fc.array(edit, { minLength: 40, maxLength: 80 }), async (edits) => {
      const first = await newVault();
      const processes = [first, await Replica.open(first.ports)];
      for (const { kind, page, other, process } of edits) {
        const [replica, path] = [processes[process], `p${page}.md`];
        const found = await replica.pages.at(path);
        if (kind === 0 && found) await replica.change((draft) => draft.delete(found));
        else if (kind === 1 && found)
          await replica.change((draft) => draft.move(found.id, `p${other}.md`, { collide: true }));
        else
          await write(
            replica,
            path,
            `---\ntags: [t${other}]\n---\nword${other} [[p${other}]] [x](/p${other + 1}.md)`,
          );
        await Promise.all(processes.slice(0, 1 + (kind % 2)).map((each) => Catalog.of(each).wanted()));
      }
      const fresh = await answers(
        Catalog.of(await Replica.open({ ...first.ports, cache: new MemoryStore() })),
      );
      for (const replica of processes) expect(await answers(Catalog.of(replica))).toEqual(fresh);
    }),
    { numRuns: 3 },
  );
});

test("links and backlinks found from a few pages agree with those found from all", async () => {
  const name = fc.constantFrom("x", "Y", "a", "index", "T");
  const path = fc.tuple(fc.constantFrom("", "a/", "a/b/", "c/"), name).map((parts) => parts.join(""));
  const form = fc.constantFrom("[l](/@.md)", "[l](../@)", "[l](@/)", "[l](.)", "[[@]]", "[[../@]]", "[[@/]]");
  const links = fc.array(
    fc.tuple(form, path).map(([shape, to]) => shape.replace("@", to)),
    { maxLength: 5 },
  );
  const file = fc
    .tuple(name, path, links)
    .map(([title, up, all]) => `---\ntitle: ${title}\nresource: ${up}\n---\n${all.join(" ")}`);
  await fc.assert(
    fc.asyncProperty(
      fc.dictionary(
        path.map((each) => `${each}.md`),
        file,
        { minKeys: 5 },
      ),
      async (files) => {
        const { replica, catalog } = await vaultOf(files);
        const { nodes, edges } = await catalog.graph();
        for (const [place, node] of nodes.entries()) {
          const referrers = nodes.filter((_, from) =>
            edges.some((end, at) => at % 2 === 1 && end === place && edges[at - 1] === from),
          );
          expect(paths((await catalog.backlinks(node)).pages)).toEqual(paths(referrers).sort());
          for (const { link, to } of await catalog.outgoing(await replica.pages.get(node.id))) {
            expect(to).toEqual(await catalog.withAtlas(({ names }) => resolveLink(names, node.path, link)));
          }
        }
      },
    ),
    { numRuns: 30 },
  );
});

test("a save reads only its page, a search only some rows, and small segments do not pile up", async () => {
  const { replica, catalog } = await vaultOf(
    numbered(600, (n) => Array.from({ length: 40 }, (_, k) => `w${n}x${k}`).join(" ")),
  );
  await catalog.update();
  const getMany = vi.spyOn(replica.pages, "getMany");
  const id = await write(replica, "p7.md", "changed");
  await catalog.update();
  expect(getMany.mock.calls).toEqual([[[id]]]);

  const { cache } = replica.ports;
  const [read, keys] = [cache.read.bind(cache), []];
  cache.read = (body) =>
    read((snapshot) => body({ ...snapshot, get: (key) => (keys.push(key), snapshot.get(key)) }));
  expect((await Catalog.of(await Replica.open(replica.ports)).search("w300x17")).total).toBe(1);
  expect(keys.filter((key) => /blocks|names/.test(key)).length).toBeLessThan(4);
  expect((await manifestOf(replica)).segments[0].blocks).toBeGreaterThan(10);

  for (let n = 0; n < 70; n++) await write(replica, `p${n}.md`, "again").then(() => catalog.update());
  expect((await manifestOf(replica)).segments.length).toBeLessThan(16);
  expect((await catalog.search("again")).total).toBe(70);
});

test("a long build holds up no question while it is followed, and one given up is resumed", async () => {
  const { replica, catalog } = await vaultOf(numbered(2200, () => "same"));
  const seen = [];
  const stop = catalog.follow(({ done }) => seen.push(done) && done >= 2048 && void catalog.close());
  expect(await catalog.resolve("p0.md", [{ form: "wiki", target: "p9" }])).toMatchObject([
    { page: { path: "p9.md" } },
  ]);
  expect(Math.max(...seen)).toBeLessThan(2048);
  await catalog.update();
  stop();
  const next = Catalog.of(await Replica.open(replica.ports));
  const totals = new Set();
  await next.update(({ total }) => totals.add(total));
  expect([totals, (await next.search("same")).total]).toEqual([new Set([2200 - 2048]), 2200]);
});
