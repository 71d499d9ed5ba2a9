/** What an agent's writing does to a page's trust, whichever tool it comes through. */
import { OkfError } from "../../core/errors.ts";
import type { Content } from "../../core/okf/content.ts";
import { spellInstant, verificationsOf } from "../../core/okf/facts.ts";
import { setField } from "../../core/okf/fields.ts";
import { emitFile, parseFile } from "../../core/okf/file.ts";
import { entriesOf, fieldValue } from "../../core/okf/values.ts";
import type { Desk } from "./desk.ts";

/** By the file that the content makes, since a text can itself open with frontmatter. */
const verifiedIn = (content: Content) =>
  entriesOf(content.frame ? content : parseFile(emitFile(content)).content, "verified")
    .toSorted()
    .join("\n");

export function assertSameVerifications(before: Content, after: Content): void {
  if (verifiedIn(before) === verifiedIn(after)) return;
  throw new OkfError(
    "forbidden",
    'An agent cannot write "verified". Leave it out, and add your own with the verify tool.',
  );
}

/**
 * Names the agent in `generated`, later than any verification whatever the clocks say, so that those lapse. A
 * plain note, such as a README, has nothing to lapse and is left plain.
 */
export function generatedBy({ actor, replica }: Desk, content: Content): Content {
  if (["type", "generated", "verified"].every((key) => fieldValue(content, key) === undefined))
    return content;
  const at = verificationsOf(content).reduce(
    (last, { at = 0 }) => Math.max(last, at + 1),
    replica.ports.clock.now(),
  );
  return setField(content, "generated", { by: actor, at: spellInstant(at) });
}
