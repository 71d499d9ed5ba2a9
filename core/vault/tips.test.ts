import fc from "fast-check";
import { expect, test } from "vitest";
import { isAncestor, TipMerger } from "./tips.ts";

function newGraph() {
  const nodes = new Map();
  const graph = {
    page: "aa",
    reads: 0,
    node: async (id) => (graph.reads++, nodes.get(id)),
    text: async (id) => nodes.get(id).text,
    add(text, ...parents) {
      // Ids do not sort as revisions do.
      const id = (Math.imul(nodes.size + 1, 2654435761) >>> 0).toString(16);
      nodes.set(id, { order: String(nodes.size).padStart(8, "0"), parents, text });
      return id;
    },
  };
  return graph;
}

const merged = (graph, ...tips) => new TipMerger().merge(graph, tips);

test("the tip with the earliest revision of its own stays first while its author types on", async () => {
  const graph = newGraph();
  const root = graph.add("title\n");
  const early = graph.add("early\n", root);
  const late = graph.add("late\n", root);
  const later = graph.add("early on\n", early);
  expect(await merged(graph, late, early)).toEqual({ text: "early\n", shown: [early], leftOut: [late] });
  expect(await merged(graph, late, later)).toEqual({ text: "early on\n", shown: [later], leftOut: [late] });
});

test("tips with no common ancestor merge only if they are equal", async () => {
  const graph = newGraph();
  const [one, other] = [graph.add("a\n"), graph.add("b\n")];
  const same = graph.add("a\n", other);
  expect((await merged(graph, one, other)).leftOut).toEqual([other]);
  expect((await merged(graph, one, same)).leftOut).toEqual([]);
});

test("two who settle one overlap in opposite ways are still in conflict", async () => {
  const graph = newGraph();
  const root = graph.add("x\n\nb\n\nc\n");
  const sides = [graph.add("one\n\nb\n\nc\n", root), graph.add("two\n\nb\n\nc\n", root)];
  const [one, two] = [graph.add("one\n\nB\n\nc\n", ...sides), graph.add("two\n\nb\n\nc\n", ...sides)];
  const agreeing = graph.add("one\n\nb\n\nC\n", ...sides);
  expect((await merged(graph, one, two)).leftOut).toEqual([two]);
  expect((await merged(graph, one, agreeing)).text).toBe("one\n\nB\n\nC\n");
});

test("a merge reads the divergence, not the history", async () => {
  const graph = newGraph();
  const first = graph.add("a\nb\n");
  let last = first;
  for (let count = 0; count < 10_000; count++) last = graph.add("a\nb\n", last);
  const [one, other] = [graph.add("A\nb\n", last), graph.add("a\nB\n", last)];
  expect((await merged(graph, one, other)).text).toBe("A\nB\n");
  expect([await isAncestor(graph, one, other), await isAncestor(graph, last, other)]).toEqual([false, true]);
  expect(graph.reads).toBeLessThan(10);
  expect(await isAncestor(graph, first, other)).toBe(true);
});

test("a ladder of 10,000 criss-cross merges takes no stack, and its next rung is nearly free", async () => {
  const [graph, merger] = [newGraph(), new TipMerger()];
  let tips = [graph.add("a0\nb0\n")];
  const climb = (rung) => {
    tips = [graph.add(`a${rung}\nb${rung - 1}\n`, ...tips), graph.add(`a${rung - 1}\nb${rung}\n`, ...tips)];
  };
  for (let rung = 1; rung <= 10_000; rung++) climb(rung);
  expect((await merger.merge(graph, tips)).text).toBe("a10000\nb10000\n");
  climb(10_001);
  graph.reads = 0;
  expect((await merger.merge(graph, tips)).text).toBe("a10001\nb10001\n");
  expect(graph.reads).toBeLessThan(10);
});

test("authors who add to one list and revise their own items never conflict, however they meet", async () => {
  const step = fc.tuple(
    fc.nat(4),
    fc.nat(4),
    fc.constantFrom("append", "append", "prepend", "revise", "pull", "pull"),
  );
  await fc.assert(
    fc.asyncProperty(fc.array(step, { maxLength: 50, size: "max" }), async (steps) => {
      const [graph, merger] = [newGraph(), new TipMerger()];
      const root = graph.add("# List\n");
      const tips = Array.from({ length: 5 }, () => [root]);
      const items = new Set(["# List"]);
      const pull = async (some) => {
        const kept = new Set(some);
        for (const a of kept)
          for (const b of kept) if (a !== b && (await isAncestor(graph, a, b))) kept.delete(a);
        return [...kept];
      };
      for (const [index, [author, other, action]] of steps.entries()) {
        if (action === "pull") {
          tips[author] = await pull([...tips[author], ...tips[other]]);
          continue;
        }
        const { text, leftOut } = await merger.merge(graph, tips[author]);
        expect(leftOut).toEqual([]);
        const lines = text.trimEnd().split("\n");
        const own = action === "revise" ? lines.findIndex((line) => line.startsWith(`- by${author}`)) : -1;
        const item = own < 0 ? `- by${author} item${index}` : `${lines[own]} more${index}`;
        if (own >= 0) items.delete(lines[own]);
        items.add(item);
        lines.splice(own >= 0 ? own : action === "prepend" ? 1 : lines.length, Number(own >= 0), item);
        tips[author] = [graph.add(`${lines.join("\n")}\n`, ...tips[author])];
      }
      const { text } = await merger.merge(graph, await pull(tips.flat()));
      expect(text.trimEnd().split("\n").sort()).toEqual([...items].sort());
    }),
    { numRuns: 500 },
  );
});
