import { expect, it } from "vitest";
import { exchange, newMember, newVault } from "../../core/testing/replicas.ts";
import { Dice } from "../../core/testing/simulation/dice.ts";
import { plantedIn, textsOf, Words } from "../../core/testing/simulation/words.ts";
import { bundleOf, concept, folderFor } from "../testing/folders.ts";

const SEEDS = Number(process.env.OKFHUB_FOLDER_SEEDS ?? 2);
const ONCE_FAILED = [43, 83];
const STEPS = 120;

/** A page's first word, which its copies share. */
const rootOf = (text: string) => plantedIn(text)[0];
const pageAt = async ({ replica }, name: string) => (await replica.pages.at(name))?.id;

/** People edit, move and delete files in three folders. Each edit plants a word, and takes none out. */
async function simulate(seed: number) {
  const [dice, words] = [new Dice(seed), new Words()];
  let now = 0;
  const ports = { random: dice.bytes, clock: { now: () => ++now, after: () => () => {} } };
  const keeper = await newVault(ports);
  const replicas = [
    keeper,
    await newMember(keeper, "writer", ports),
    await newMember(keeper, "writer", ports),
  ];
  const people = replicas.map((replica) => ({ folder: folderFor(replica), buffer: undefined }));

  const [planted, discarded, done] = [new Set<string>(), new Set<string>(), new Set<string>()];

  const plant = () => {
    const word = words.fresh();
    planted.add(word);
    return word;
  };
  const edited = (text: string) => {
    const lines = text.split("\n");
    const at = dice.pick(lines.flatMap((line, index) => (line.startsWith("w") ? index : [])));
    return lines.with(at, `${lines[at]}${dice.pick([" ", "\n\n"])}${plant()}`).join("\n");
  };
  const freshName = () => `${dice.pick(["", "x/", "x/y/", "z/"])}${dice.pick([..."abcdefgh"])}.md`;
  const discard = (folder, name) => plantedIn(folder.read(name)).forEach((word) => discarded.add(word));

  const actions = [
    [
      3,
      function create({ folder }) {
        const [name, body] = [freshName(), () => [plant(), plant(), plant()].join("\n\n") + "\n"];
        if (!folder.has(name)) folder.write({ [name]: dice.oneIn(2) ? concept(body()) : body() });
      },
    ],
    [
      8,
      function edit({ folder }, name) {
        if (name) folder.write({ [name]: edited(folder.read(name)) });
      },
    ],
    [
      2,
      async function open(person, name) {
        person.buffer = name && {
          name,
          text: person.folder.read(name),
          page: await pageAt(person.folder, name),
        };
      },
    ],
    [
      4,
      async function saveStaleBuffer({ folder, buffer }) {
        if (!buffer) return;
        buffer.text = edited(buffer.text);
        const { name, text, page } = buffer;
        // To save over what has become another page is to overwrite it.
        if (
          folder.has(name) &&
          (rootOf(folder.read(name)) !== rootOf(text) || (await pageAt(folder, name)) !== page)
        )
          discard(folder, name);
        folder.write({ [name]: text });
        done.add("stale");
      },
    ],
    [
      2,
      function move({ folder }, name) {
        const to = freshName();
        if (name && !folder.has(to)) folder.move(name, to);
      },
    ],
    [
      1,
      function moveFolder({ folder }) {
        const [from, to] = dice.shuffled(["x", "z", "q"]);
        if (folder.has(from) && !folder.has(to)) folder.move(from, to);
      },
    ],
    [
      1,
      function remove({ folder }, name) {
        if (!name) return;
        discard(folder, name);
        folder.remove(name);
      },
    ],
    [
      2,
      function receive({ folder }) {
        return exchange(folder.replica, dice.pick(replicas));
      },
    ],
    [
      2,
      function materialize({ folder }) {
        return folder.working.materialize({ keepStamps: dice.oneIn(2) || undefined });
      },
    ],
    [
      7,
      async function sync({ folder }) {
        const { changes } = await folder.working.ingest({ deletions: dice.oneIn(2) ? "all" : 0 });
        for (const { kind } of changes) done.add(kind);
        await exchange(folder.replica, dice.pick(replicas));
        await folder.working.materialize({ keepStamps: dice.oneIn(2) || undefined });
      },
    ],
  ] as const;

  for (let step = 0; step < STEPS; step++) {
    const person = dice.pick(people);
    const { folder, buffer } = person;
    const [action, name] = [dice.weighted(actions), dice.pick(folder.names())];
    // Whoever edits a page in a second editor is done with the first.
    if (buffer && name && action.name === "edit" && rootOf(folder.read(name)) === rootOf(buffer.text))
      person.buffer = undefined;
    await action(person, name);
  }
  for (const { folder } of people) await folder.working.ingest({ deletions: "all" });
  await exchange(...replicas);
  for (const { folder } of people) expect((await folder.sync()).ingested.changes).toEqual([]);

  const bundle = await bundleOf(keeper);
  for (const { folder } of people) expect(folder.files(), "I9").toEqual(bundle);
  const flagged = (await keeper.pages.flags()).map(({ page }) => textsOf(page));
  const kept = new Set(plantedIn([...Object.values(bundle), ...flagged].join("\n")));
  expect(
    [...planted].filter((word) => !kept.has(word) && !discarded.has(word)),
    "I4",
  ).toEqual([]);
  return done;
}

const done = new Set<string>();

it.each([...Array(SEEDS).keys(), ...ONCE_FAILED])(
  "I4, I9: folders converge and lose no word, seed %i",
  async (seed) => {
    for (const kind of await simulate(seed)) done.add(kind);
  },
);

it("has met each kind of change in those runs", () => {
  expect([...done]).toEqual(expect.arrayContaining(["created", "edited", "moved", "deleted", "stale"]));
});
