import fc from "fast-check";
import { expect, test } from "vitest";
import { concat, toUtf8 } from "../bytes.ts";
import { author } from "../log/author.ts";
import { Chains } from "../log/chain.ts";
import { opKey } from "../log/order.ts";
import { emitFile } from "../okf/file.ts";
import { deliver, newMember, newReplica, newVault, pageAt, write } from "../testing/replicas.ts";

const ODD = [
  "",
  "__proto__",
  "constructor",
  "tags",
  "verified",
  "type",
  "a.md",
  "../a.md",
  "\ud800",
  "tags: [x\n",
  "x: 1\n",
];
const text = fc.oneof(fc.constantFrom(...ODD), fc.string({ unit: "binary", maxLength: 5 }));
const number = fc.oneof(fc.integer({ min: -1, max: 6 }), fc.double());
const few = (item) => fc.array(item, { maxLength: 3 });

/** Ops of every kind, with parts that are mostly of the right type, and that name what the vault holds. */
function opsOn(page, writer) {
  const revision = fc.constantFrom(...page.tips, "0".repeat(32));
  const key = fc.constantFrom(page.changed.op, opKey({ counter: 99, writer }, 0));
  const parts = {
    op: fc.constantFrom(
      ..."create field frame add remove body resolve path delete undelete verify settle".split(" "),
    ),
    page: fc.constantFrom(page.id, page.id, "ab"),
    ...{ path: text, key: text, source: text, entry: text, seen: text, was: few(text), rank: number },
    ...{ revision, parents: few(revision), tips: few(revision), tokens: few(key), upTo: key },
    writer: fc.constant(writer),
    accepted: fc.boolean(),
    fields: few(
      fc.record({ key: text, source: text, entries: few(text) }, { requiredKeys: ["key", "source"] }),
    ),
  };
  const optional = {
    text: number,
    frame: fc.tuple(text, text),
    entries: few(text),
    base: revision,
    patch: few(fc.tuple(number, number, text)),
  };
  const sound = fc.record({ ...parts, ...optional }, { requiredKeys: Object.keys(parts) });
  const marred = fc.tuple(
    sound,
    fc.constantFrom(...Object.keys({ ...parts, ...optional })),
    fc.jsonValue({ maxDepth: 2 }),
  );
  return fc.oneof(
    { arbitrary: sound, weight: 6 },
    marred.map(([op, part, value]) => ({ ...op, [part]: value })),
    fc.jsonValue(),
  );
}

test("I1: no payload, however strange, makes the fold or a reader throw", async () => {
  const origin = await newVault();
  const writer = await newMember(origin);
  await write(writer, "a.md", "---\ntype: Note\ntags: [x]\n---\nSome 😀 text\n");
  const page = await pageAt(writer, "a.md");
  const listed = fc.tuple(
    fc.array(opsOn(page, writer.writer), { minLength: 1 }),
    fc.jsonValue({ maxDepth: 1 }),
    fc.uint8Array(),
  );
  const payloads = fc.oneof(
    {
      weight: 9,
      arbitrary: listed.map(([ops, at, texts]) => ({
        payload: concat([toUtf8(`${JSON.stringify({ format: 1, at, ops })}\n`), texts]),
        count: ops.length,
      })),
    },
    fc.record({ payload: fc.uint8Array(), count: fc.integer({ min: 1, max: 3 }) }),
  );
  let counted = 0;
  await fc.assert(
    fc.asyncProperty(payloads, async (unsigned) => {
      const chains = new Chains({
        vault: writer.vault,
        heads: writer.log.heads,
        frontier: writer.log.frontier,
      });
      const record = await author(chains, writer.ports, { ...unsigned, blobs: [] });
      const replica = await newReplica({ signer: origin.ports.signer });
      await deliver(writer, replica);
      expect((await replica.receive([record])).stored).toHaveLength(1);

      const { pages } = replica;
      const everything = async () => {
        const files = (await pages.getMany([page.id, "ab"])).map((each) => emitFile(each));
        return [files, await pages.list(), await pages.flags(), await pages.audit(), await pages.recent()];
      };
      const folded = await everything();
      counted += (await pages.history(page.id)).filter(({ verdict }) => !verdict).length - 1;
      await replica.rebuild();
      expect(await everything()).toEqual(folded);
    }),
    { numRuns: 250 },
  );
  expect(counted).toBeGreaterThan(100);
});
