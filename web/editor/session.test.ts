import { ChangeSet } from "@codemirror/state";
import fc from "fast-check";
import { afterEach, beforeEach, describe, expect, test, vi } from "vitest";
import { exchange, newMember, newVault } from "../../core/testing/replicas.ts";
import { openJournal, replayJournals } from "./journal.ts";
import { Session } from "./session.ts";

beforeEach(() => void vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout", "Date"] }));
afterEach(() => void vi.useRealTimers());

/** A browser profile's `localStorage` and Web Locks. */
function newProfile() {
  const items = new Map();
  const locks = new Map();
  return {
    items,
    closeTabs: () => locks.clear(),
    storage: {
      getItem: (key) => items.get(key) ?? null,
      setItem: (key, value) => void items.set(key, value),
      removeItem: (key) => void items.delete(key),
      key: (index) => [...items.keys()][index],
      get length() {
        return items.size;
      },
    },
    locks: {
      request(name, held) {
        locks.set(name, Promise.resolve(locks.get(name)).then(held));
        return locks.get(name);
      },
    },
  };
}

async function editing(body) {
  const ours = await newVault();
  const theirs = await newMember(ours);
  const id = await ours.change((draft) => draft.create({ path: "page.md", content: { fields: [], body } }));
  await exchange(ours, theirs);
  const profile = newProfile();
  const patchBody = (shown, patch) => ours.change((draft) => draft.patchBody(shown, patch));
  const bodies = {
    get: (page) => ours.pages.get(page),
    includes: (...question) => ours.pages.includes(...question),
    patchBody: vi.fn(patchBody),
  };
  const screen = { doc: undefined, state: undefined, composing: false, received: [] };
  const session = new Session(await ours.pages.get(id), bodies, openJournal(ours.vault, profile), {
    receive(changes) {
      screen.doc = changes.apply(screen.doc);
      screen.received.push(changes);
    },
    composing: () => screen.composing,
    report: (state) => (screen.state = state),
  });
  screen.doc = session.doc;
  const change = (spec) => {
    const changes = ChangeSet.of(spec, screen.doc.length, "\n");
    screen.doc = changes.apply(screen.doc);
    session.type(changes);
  };
  return {
    ...{ ours, id, profile, bodies, screen, session, change, patchBody },
    shown: () => screen.doc.toString(),
    stored: async () => (await ours.pages.get(id)).body,
    retype(old, insert) {
      const from = screen.doc.toString().indexOf(old);
      change({ from, to: from + old.length, insert });
    },
    typeAfter: (text, insert) => change({ from: screen.doc.toString().indexOf(text) + text.length, insert }),
    async theyReplace(old, text) {
      const page = await theirs.pages.get(id);
      await theirs.change((draft) => draft.setBody(page, page.body.replace(old, text)));
      await exchange(ours, theirs);
      await session.refresh();
    },
    async wait(ms) {
      vi.advanceTimersByTime(ms);
      await session.refresh();
    },
    async revisit(failed = vi.fn()) {
      vi.clearAllTimers();
      profile.closeTabs();
      await replayJournals(ours.vault, patchBody, failed, profile);
    },
  };
}

describe("saving", () => {
  test("a pause saves within half a second, and a visit without typing writes nothing", async () => {
    const { typeAfter, wait, stored, bodies, screen, profile } = await editing("One.\n");
    await wait(10_000);
    expect(bodies.patchBody).not.toHaveBeenCalled();
    typeAfter("One.", " Two.");
    expect(screen.state.saved).toBe(false);
    await wait(500);
    expect(await stored()).toBe("One. Two.\n");
    expect([screen.state.saved, profile.items.size]).toEqual([true, 0]);
  });

  test("an hour of typing, with a pause after each word, costs under 1 MB of log", async () => {
    const { ours, change, screen, session, stored, shown, bodies } = await editing("");
    let bytes = 0;
    ours.subscribe(({ records }) => records.forEach((record) => (bytes += record.bytes.length)));
    for (const end = Date.now() + 3_600_000; Date.now() < end;) {
      for (const insert of "word ") {
        change({ from: screen.doc.length, insert });
        const timers = vi.getTimerCount();
        vi.advanceTimersByTime(insert === " " ? 500 : 120);
        if (vi.getTimerCount() < timers) await session.refresh();
      }
    }
    await session.close();
    expect(await stored()).toBe(shown());
    expect(bodies.patchBody.mock.calls.length).toBeGreaterThan(1000);
    expect(bytes).toBeGreaterThan(shown().length);
    expect(bytes).toBeLessThan(1_000_000);
  });

  test("B3: a failed save says so, keeps the text, and is tried again", async () => {
    const { typeAfter, wait, stored, bodies, screen, session } = await editing("One.\r\n");
    bodies.patchBody.mockRejectedValueOnce(new Error("The disk is full."));
    typeAfter("One.", "\nTwo.");
    await wait(500);
    expect(screen.state).toMatchObject({ saved: false, failure: "The disk is full." });
    expect([session.body, await stored()]).toEqual(["One.\r\nTwo.\r\n", "One.\r\n"]);
    await wait(5000);
    expect(await stored()).toBe("One.\r\nTwo.\r\n");
    expect(screen.state).toMatchObject({ saved: true, failure: undefined });
  });

  test("typing that the journal has no room for is saved at once", async () => {
    const { typeAfter, wait, stored, profile } = await editing("One.\n");
    profile.storage.setItem = () => {
      throw new DOMException("full", "QuotaExceededError");
    };
    typeAfter("One.", " Two.");
    await wait(0);
    expect(await stored()).toBe("One. Two.\n");
  });
});

describe("line ends", () => {
  test("a byte order mark and mixed line ends stay, and a typed line ends like its neighbour", async () => {
    const { typeAfter, change, session, stored, shown } = await editing("\uFEFFa\r\nb\nc\r\n");
    expect(shown()).toBe("a\nb\nc\n");
    change({ from: 0, insert: "# " });
    typeAfter("a", "\nA");
    typeAfter("b", "\nB");
    await session.save();
    expect(await stored()).toBe("\uFEFF# a\r\nA\r\nb\nB\nc\r\n");
  });

  test("whatever is typed into whatever text, the screen and the stored page agree", async () => {
    const text = (...units) => fc.string({ unit: fc.constantFrom(...units), maxLength: 8 });
    const step = fc.tuple(fc.nat(20), fc.nat(2), text("x", "\n", "😀"), fc.boolean());
    const property = async (body, steps) => {
      const { change, session, stored, shown } = await editing(body);
      for (const [at, remove, insert, pause] of steps) {
        const points = [...shown()];
        const [from, to] = [at, at + remove].map((end) => points.slice(0, end).join("").length);
        change({ from, to, insert });
        if (pause) await session.save();
      }
      expect(await session.close()).toBe(true);
      expect((await stored()).replaceAll("\r\n", "\n")).toBe(shown());
    };
    await fc.assert(fc.asyncProperty(text("a", "\n", "\r\n", "\r", "😀"), fc.array(step), property), {
      numRuns: 80,
    });
  });

  test("B8: replacing half of an emoji saves a whole one", async () => {
    const { change, session, stored } = await editing("😀");
    change({ from: 1, to: 2, insert: "😁".charAt(1) });
    await session.save();
    expect(await stored()).toBe("😁");
  });
});

describe("B1: the journal", () => {
  test("keeps the last keystroke of a closed tab, and is replayed once", async () => {
    const { typeAfter, revisit, stored, ours, id } = await editing("One.\r\n");
    typeAfter("One.", "\nTwo.");
    await revisit();
    await revisit();
    expect(await stored()).toBe("One.\r\nTwo.\r\n");
    expect(await ours.pages.history(id)).toHaveLength(2);
  });

  test.each([true, false])(
    "makes no conflict with a save that was on its way (arrived: %s)",
    async (arrived) => {
      const { typeAfter, revisit, bodies, session, patchBody, ours, id } = await editing("One\n");
      const sent = new Promise((resolve) => {
        bodies.patchBody.mockImplementation(
          (...save) => new Promise(() => resolve(arrived && patchBody(...save))),
        );
      });
      typeAfter("One", " two");
      void session.save();
      await sent;
      typeAfter("two", " three");
      await revisit();
      expect(await ours.pages.get(id)).toMatchObject({ body: "One two three\n", conflicts: [] });
    },
  );

  test("is left alone while its editor is open in another tab", async () => {
    const { typeAfter, ours, profile, session } = await editing("One\n");
    typeAfter("One", " two");
    const save = vi.fn();
    const replayed = replayJournals(ours.vault, save, vi.fn(), profile);
    await session.close();
    await replayed;
    expect(save).not.toHaveBeenCalled();
  });

  test("is kept when it cannot be replayed", async () => {
    const { typeAfter, ours, profile } = await editing("One\n");
    typeAfter("One", " two");
    profile.closeTabs();
    const failed = vi.fn();
    await replayJournals(ours.vault, () => Promise.reject(new Error("full")), failed, profile);
    expect([failed.mock.calls.length, profile.items.size]).toEqual([1, 1]);
  });
});

describe("others' edits", () => {
  test("B7: arrive in a CRLF page beside unsaved typing, and both land in place", async () => {
    const { typeAfter, theyReplace, shown, session, stored, screen } = await editing("One.\r\n\r\nTwo.\r\n");
    typeAfter("Two.", " Mine.");
    await theyReplace("One.", "One.\r\nTheirs.");
    expect(shown()).toBe("One.\nTheirs.\n\nTwo. Mine.\n");
    expect(screen.received[0].mapPos("One.\n\nTwo. Mine.".length)).toBe(shown().length - 1);
    await session.save();
    expect(await stored()).toBe("One.\r\nTheirs.\r\n\r\nTwo. Mine.\r\n");
  });

  test("lose nothing and conflict with nothing, however they fall among keystrokes and saves", async () => {
    const property = async (steps) => {
      const { typeAfter, theyReplace, session, shown, stored } = await editing(
        "top:\r\n\r\nmine:\r\n\r\nend:",
      );
      for (const step of steps) {
        if (step === "save") void session.save();
        else if (step === "mine:") typeAfter(step, " x\n");
        else await theyReplace(step, `${step} y`);
      }
      await session.save();
      const times = (step, text) => step + text.repeat(steps.filter((each) => each === step).length);
      const whole = [times("top:", " y"), times("mine:", " x\n"), times("end:", " y")].join("\n\n");
      expect([shown(), await stored()]).toEqual([whole, whole.replaceAll("\n", "\r\n")]);
    };
    const steps = fc.array(fc.constantFrom("top:", "mine:", "mine:", "end:", "save"), { minLength: 8 });
    await fc.assert(fc.asyncProperty(steps, property), { numRuns: 25 });
  });

  test("wait for an input method to finish", async () => {
    const { theyReplace, shown, session, screen } = await editing("One.\n");
    screen.composing = true;
    await theyReplace("One", "Uno");
    expect(shown()).toBe("One.\n");
    screen.composing = false;
    await session.refresh();
    expect(shown()).toBe("Uno.\n");
  });

  test("never take the author's overlapping text off the screen", async () => {
    const { retype, typeAfter, theyReplace, shown, session, screen, ours, id } =
      await editing("A cat sat.\n");
    retype("cat", "cow");
    await theyReplace("cat", "dog");
    await session.save();
    expect([shown(), screen.state.apart]).toEqual(["A cow sat.\n", true]);
    typeAfter("sat", " down");
    await session.save();
    const { body, conflicts } = await ours.pages.get(id);
    expect([body, ...conflicts.map((conflict) => conflict.body)]).toEqual([
      "A dog sat.\n",
      "A cow sat down.\n",
    ]);

    await ours.change((draft) => draft.resolve(id, conflicts[0].tip, "both"));
    await session.refresh();
    expect([shown(), screen.state.apart]).toEqual([(await ours.pages.get(id)).body, false]);
  });
});
