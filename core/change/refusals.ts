import { type ErrorCode, OkfError } from "../errors.ts";
import { MAX_FIELDS, MAX_TEXT_BYTES } from "../vault/ops.ts";
import type { Verdict } from "../vault/verdict.ts";

/** A writer may make these ops: they wait for somebody to accept them. */
type Waiting = "held" | "review";

const REFUSALS: Record<Exclude<Verdict, Waiting>, readonly [ErrorCode, string]> = {
  "unsafe-path": [
    "invalid-path",
    'that is not a safe path. Use names inside the vault, joined by "/", none of which starts with a dot.',
  ],
  "path-too-long": ["invalid-path", "the path is over 1,024 bytes. Choose a shorter one."],
  "path-too-deep": ["invalid-path", "the path is over 64 folders deep. Choose a shallower one."],
  "too-large": [
    "limit",
    `a page holds at most ${MAX_TEXT_BYTES >> 20} MiB of text and ${MAX_FIELDS} fields of 1 MiB each. Split it.`,
  ],
  "reserved-key": ["invalid", '"_id" and "_rev" are written by okfhub. Give the field another name.'],
  "empty-type": ["invalid", "its type cannot be empty. Give it a type, or remove the field."],
  "bad-revision": [
    "invalid",
    "the edit is based on a revision that this replica lacks. Sync, and read the page again.",
  ],
  "no-such-page": ["not-found", "there is no such page, or it is another kind of file."],
  namespace: ["forbidden", "it is outside the folders that you may write in. Ask an admin to widen them."],
  reader: ["forbidden", "you may read this vault but not change it. Ask an admin to make you a writer."],
  revoked: ["forbidden", "this device was removed from the vault. Ask an admin for another invite."],
  "hold-overflow": [
    "forbidden",
    "too many changes wait for this device's admission. Sync, or ask an admin to admit it.",
  ],
  sealed: ["sealed", "this vault was compacted into a successor. Sync to move there."],
};

/** The error for an author whose op would not count, unless the op may wait for a review. */
export function refusalOf(verdict: Verdict | undefined, subject: string): OkfError | undefined {
  if (!verdict || verdict === "held" || verdict === "review") return undefined;
  const [code, reason] = REFUSALS[verdict];
  return new OkfError(code, `Cannot save ${subject}: ${reason}`);
}
