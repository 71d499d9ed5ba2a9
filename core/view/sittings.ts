/** A page's ops, gathered into the versions that a person would count. */
import type { OpKey } from "../ids.ts";
import { placeOf } from "../log/order.ts";
import type { PageEvent } from "./history.ts";

/** Edits by one writer with no longer gap than this are one sitting. */
const SITTING_MS = 10 * 60_000;

export interface PageVersion {
  /** Last first. */
  readonly events: readonly [PageEvent, ...PageEvent[]];
  /** The op before it. Absent for the oldest of those given. */
  readonly previous?: OpKey;
}

const EDITS: readonly PageEvent["kind"][] = ["body", "field", "frame", "add", "remove"];

function belongTogether(later: PageEvent, earlier: PageEvent): boolean {
  if (later.by.writer !== earlier.by.writer || later.verdict !== earlier.verdict) return false;
  if (placeOf(later.by.op).counter === placeOf(earlier.by.op).counter) return true;
  const edits = EDITS.includes(later.kind) && EDITS.includes(earlier.kind);
  return edits && later.note === earlier.note && later.by.at - earlier.by.at < SITTING_MS;
}

/** Takes and gives the last first. `parts` keeps two ops apart, as a checkpoint between them does. */
export function versionsOf(
  history: readonly PageEvent[],
  parts: (later: PageEvent, earlier: PageEvent) => boolean = () => false,
): PageVersion[] {
  const runs: [PageEvent, ...PageEvent[]][] = [];
  for (const event of history.filter(({ idle }) => !idle)) {
    const run = runs.at(-1);
    const later = run?.at(-1);
    if (later && belongTogether(later, event) && !parts(later, event)) run?.push(event);
    else runs.push([event]);
  }
  return runs.map((events, index) => {
    // What did not count is the base only of its own writer's next proposal.
    const [{ by, verdict }] = events;
    const base = runs.find(
      ([event], at) => at > index && (!event.verdict || (verdict && event.by.writer === by.writer)),
    );
    return { events, previous: base?.[0].by.op };
  });
}

function deedOf({ kind, key, path, from, proposal }: PageEvent): string {
  switch (kind) {
    case "create":
      return "created the page";
    case "body":
      return "edited the text";
    case "path":
      return `moved it from ${from ?? ""} to ${path ?? ""}`;
    case "delete":
      return "deleted it";
    case "undelete":
      return "restored it";
    case "resolve":
      return "resolved a conflict";
    case "verify":
      return "verified it";
    case "settle":
      return proposal?.accepted ? "accepted a proposal" : "declined a proposal";
    default:
      return key ? `changed ${key}` : "changed the properties";
  }
}

/** What a version's writer did, to follow their name. */
export function deedsOf({ events }: Pick<PageVersion, "events">): string {
  // Every edit by an agent sets `generated` too.
  const telling = events.filter(({ key }) => key !== "generated");
  const deeds = [...new Set((telling.length > 0 ? telling : events).toReversed().map(deedOf))];
  return deeds.length > 3 ? `${deeds.slice(0, 3).join(", ")} and more` : deeds.join(", ");
}
