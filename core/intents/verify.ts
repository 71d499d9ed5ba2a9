import { OkfError } from "../errors.ts";
import { WHOLE_BLOCK } from "../okf/content.ts";
import { generatedOf, spellInstant } from "../okf/facts.ts";
import { addEntry } from "../okf/fields.ts";
import { lifted } from "../okf/file.ts";
import { entryOf } from "../okf/values.ts";
import { ownMember } from "../people/members.ts";
import type { Replica } from "../replica.ts";
import type { Shown } from "../vault/page.ts";
import { actorFor } from "../view/attestations.ts";

/** Adds this member to the page's `verified`, signed for the text that they were shown. */
export function verifyPage(
  replica: Replica,
  shown: Pick<Shown, "id" | "tips">,
  by = actorFor(ownMember(replica)),
): Promise<{ by: string; at: string }> {
  return replica.change(async (draft) => {
    const page = await draft.get(shown.id);
    if (!page || page.deleted || page.attachment)
      throw new OkfError("not-found", "Only a live page can be verified.");
    if (page.tips.toSorted().join() !== shown.tips.toSorted().join()) {
      throw new OkfError("invalid", "The page has changed since you read it. Read it again, then verify it.");
    }
    // A clock that runs behind the author's must not make the verification lapse at once.
    const at = spellInstant(Math.max(replica.ports.clock.now(), generatedOf(page).at ?? 0));
    const content = addEntry(page, "verified", { by, at });
    // A block that is held whole, or is still in the text, has no set for a signed entry to join.
    if (lifted(page) !== page || page.fields.some(({ key }) => key === WHOLE_BLOCK))
      await draft.save(page, content);
    else await draft.verify(shown, entryOf("verified", { by, at }));
    return { by, at };
  });
}
