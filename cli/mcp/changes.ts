/** The tools that tell what has happened, and what waits. */
import * as z from "zod";
import { OkfError } from "../../core/errors.ts";
import { findPage } from "../../core/intents/find.ts";
import { placeOf } from "../../core/log/order.ts";
import { instantOf } from "../../core/okf/facts.ts";
import { vaultName } from "../../core/people/found.ts";
import { findMember } from "../../core/people/members.ts";
import { unifiedDiff } from "../../core/text/words.ts";
import type { Flag } from "../../core/view/flags.ts";
import type { PageEvent } from "../../core/view/history.ts";
import { comparedText } from "../../core/view/page-diff.ts";
import { deedsOf, type PageVersion, versionsOf } from "../../core/view/sittings.ts";
import { hoursIn } from "../people/terms.ts";
import type { Desk } from "./desk.ts";
import { clip, inline, lines, listing, spelled } from "./reply.ts";
import { page, paging, tool } from "./tool.ts";

const MAX_DIFF = 3000;

/** Takes the last first. */
function account(desk: Desk, events: readonly [PageEvent, ...PageEvent[]]): string {
  const [{ by, note, verdict }] = events;
  const standing = verdict && (verdict === "review" ? " (proposed)" : ` (did not count: ${verdict})`);
  return `${desk.credit(by)} ${inline(deedsOf({ events }), 300)}${standing ?? ""}${note ? `: ${inline(note)}` : ""}`;
}

function sinceFrom(text: string, now: number): number {
  const hours = hoursIn(text);
  const since = hours === undefined ? instantOf(text) : now - hours * 3_600_000;
  if (since !== undefined) return Math.max(0, Math.floor(since));
  throw new OkfError(
    "invalid",
    '"since" is a time such as 2026-05-28T14:30:00Z, or an age such as 30m, 12h or 7d.',
  );
}

export const recent = tool(
  "reads",
  "The pages that changed last, each once, with who changed it and how.",
  {
    since: z.string().max(100).optional().describe("An ISO time, or an age: 30m, 12h, 7d"),
    by: z.string().max(200).optional().describe("A person's or an agent's name"),
    ...paging(20),
  },
  async (desk, { since, by, offset, limit }) => {
    const { pages, governance, ports } = desk.replica;
    const query = {
      since: since === undefined ? undefined : sinceFrom(since, ports.clock.now()),
      writers: by === undefined ? undefined : findMember(governance, by).keys,
      limit: 200,
    };
    const latest = new Map<string, [PageEvent, ...PageEvent[]]>();
    for (let events = await pages.recent(query); events.length > 0;) {
      for (const event of events) {
        const known = latest.get(event.page);
        if (!known) latest.set(event.page, [event]);
        else if (placeOf(known[0].by.op).counter === placeOf(event.by.op).counter) known.push(event);
      }
      events =
        latest.size > offset + limit ? [] : await pages.recent({ ...query, before: events.at(-1)?.cursor });
    }
    const shown = [...latest.values()].slice(offset, offset + limit);
    const paths = new Map(
      (await pages.getMany(shown.map(([event]) => event.page))).map(({ id, path }) => [id, path]),
    );
    const items = shown.map(
      (events) => `${spelled(paths.get(events[0].page) ?? "")}: ${account(desk, events)}`,
    );
    return listing(items, {
      offset,
      total: latest.size > offset + limit,
      none: "Nothing has changed in that time.",
    });
  },
);

async function diffOf({ replica: { pages } }: Desk, { events: [{ page: id, by }], previous }: PageVersion) {
  const [before, after] = [previous && (await pages.asOf(id, previous)), await pages.asOf(id, by.op)];
  return clip(unifiedDiff(comparedText(before), comparedText(after), 1), MAX_DIFF).trimEnd();
}

export const history = tool(
  "reads",
  "Who changed a page, when and why, the latest first. Deleted pages have one too.",
  { page, diffs: z.boolean().default(false).describe("Also show each change"), ...paging(10) },
  async (desk, { page: name, diffs, offset, limit }) => {
    const { id } = await findPage(desk.replica, name, { deleted: true });
    const versions = versionsOf(await desk.replica.pages.history(id));
    const items = [];
    for (const version of versions.slice(offset, offset + limit)) {
      items.push(lines(account(desk, version.events), diffs && (await diffOf(desk, version))));
    }
    return listing(items, { offset, total: versions.length, none: "" });
  },
);

function flagLine(desk: Desk, flag: Flag): string {
  if (flag.kind === "proposal")
    return `${spelled(flag.proposed.path)}: proposed by ${desk.credit(flag.by)}; a person reviews it`;
  const resolvable = flag.kind !== "edited-after-delete";
  return `${spelled(flag.page.path)}: ${flag.kind}; see ${resolvable ? "resolve" : "undelete"}`;
}

export const status = tool(
  "reads",
  "Who you are here, what you may do, whether your changes are synced, and what waits for a decision.",
  paging(20),
  async (desk, { offset, limit }) => {
    const { replica } = desk;
    const [{ pages }, flags, sync] = [
      await replica.pages.count(),
      await replica.pages.flags(),
      desk.syncStatus(),
    ];
    const items = flags.slice(offset, offset + limit).map((flag) => flagLine(desk, flag));
    return lines(
      `vault: ${inline(await vaultName(replica))}, ${pages} pages`,
      `you: ${desk.actor} (${await desk.terms()})`,
      sync &&
        `sync: ${sync.state}, ${sync.unsent.changes} changes unsent${sync.problem ? `. ${sync.problem.message}` : ""}`,
      listing(items, { offset, total: flags.length, none: "Nothing waits for a decision." }),
    );
  },
);
