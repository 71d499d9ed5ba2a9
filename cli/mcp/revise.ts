/** The one way in which an agent changes a page: relative to what it read, merged with what it did not. */
import { OkfError } from "../../core/errors.ts";
import { findPage } from "../../core/intents/find.ts";
import { type Content, SET_KEYS } from "../../core/okf/content.ts";
import { withBody } from "../../core/okf/fields.ts";
import { emitFile } from "../../core/okf/file.ts";
import type { Page } from "../../core/vault/page.ts";
import type { Desk, Reading } from "./desk.ts";
import { assertSameVerifications, generatedBy } from "./provenance.ts";
import { clip, lines, spelled } from "./reply.ts";

export const PENDING = "It waits for review: only you see it until somebody accepts it.";

const sourceOf = ({ fields }: Content, key: string) => fields.find((field) => field.key === key)?.source;
const keysOf = (...contents: Content[]) =>
  new Set(contents.flatMap(({ fields }) => fields.map(({ key }) => key)));

/** Frontmatter that an edit puts at the top of the text becomes fields, never a second block. */
export function withText(content: Content, body: string): Content {
  const opensBlock = (text: string) => /^\uFEFF?---/.test(text);
  const lifts = opensBlock(body) && !(content.frame && opensBlock(content.body));
  return lifts ? withBody(content, body) : { ...content, body };
}

/** Sets merge entry by entry. Any other field may be replaced only by somebody who has seen its value. */
function assertSeen(reading: Reading, edited: Content, page: Page, keys: readonly string[]): void {
  for (const key of keys.filter((each) => !SET_KEYS.includes(each))) {
    const [seen, held] = [reading.whole ? sourceOf(reading, key) : undefined, sourceOf(page, key)];
    if (held === seen || held === sourceOf(edited, key)) continue;
    const value =
      held === undefined ? `"${key}" has been removed.` : `The page has: ${clip(held.trim(), 500)}`;
    throw new OkfError(
      "invalid",
      lines(
        "Nothing was changed: that would replace a value that you have not read.",
        value,
        "Read the page, and pass its rev.",
      ),
    );
  }
}

interface Revision {
  readonly page: string;
  readonly rev?: string;
  readonly note?: string;
}

export async function revise(
  desk: Desk,
  { page: name, rev, note }: Revision,
  edit: (read: Content) => Content,
) {
  const found = await findPage(desk.replica, name);
  if (found.attachment)
    throw new OkfError("invalid", "That is an attachment, which has no text or fields to edit.");
  const reading = await desk.readingOf(found, rev);
  const wanted = edit(reading);
  assertSameVerifications(reading, wanted);
  const keys = [...keysOf(reading, wanted)].filter(
    (key) => key !== "generated" && sourceOf(reading, key) !== sourceOf(wanted, key),
  );
  const rewrites = wanted.body !== reading.body || keys.some((key) => key !== "tags");
  if (!rewrites && keys.length === 0) return `Nothing changed: ${spelled(found.path)} says that already.`;
  const verifiers = (page: Content) => page.fields.filter(({ key }) => key === "verified");

  return desk.replica.change(
    async (draft) => {
      const before = (await draft.get(found.id)) ?? found;
      assertSeen(reading, wanted, before, keys);
      const saved = await draft.save(reading, wanted);
      const merged = (await draft.get(found.id)) ?? before;
      if (merged.conflicts.some(({ tip }) => !before.conflicts.some((open) => open.tip === tip))) {
        throw new OkfError(
          "invalid",
          `Nothing was changed: the same words have been rewritten since that rev, last by ${desk.credit(before.changed)}. ` +
            "Read the page again, and edit with its rev.",
        );
      }
      const stamped = rewrites ? await draft.save(merged, generatedBy(desk, merged)) : merged;
      const upToDate = reading.whole && emitFile(reading) === emitFile(before);
      return lines(
        `Saved ${spelled(merged.path)}.`,
        rev !== undefined && `rev: ${desk.show(upToDate ? stamped : saved)}`,
        rev !== undefined &&
          before.body !== reading.body &&
          "It was merged with changes that you have not read.",
        rewrites && verifiers(merged).length > 0 && "Its earlier verifications no longer count.",
        merged.pending && PENDING,
      );
    },
    { note },
  );
}
