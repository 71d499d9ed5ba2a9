import type { PageEvent } from "../../core/view/history.ts";
import { dayOf } from "../ui/wording.ts";

export interface Day {
  readonly day: string;
  readonly changes: { readonly event: PageEvent; deed: string }[];
}

const DEEDS: Partial<Record<PageEvent["kind"], string>> = {
  create: "created",
  path: "moved",
  delete: "deleted",
  undelete: "restored",
  resolve: "resolved a conflict in",
  verify: "verified",
  settle: "reviewed",
};

/** One line for all that a writer did to a page in a day, which names the last thing that was more than an edit. */
export function byDay(latestFirst: readonly PageEvent[]): Day[] {
  const days = new Map<string, Map<string, Day["changes"][number]>>();
  for (const event of latestFirst.filter(({ idle }) => !idle)) {
    const day = dayOf(event.by.at);
    const changes = days.get(day) ?? new Map<string, Day["changes"][number]>();
    const deed = event.verdict ? "proposed a change to" : (DEEDS[event.kind] ?? "edited");
    const key = `${event.page} ${event.by.writer}`;
    const change = changes.get(key) ?? { event, deed };
    if (change.deed === "edited") change.deed = deed;
    days.set(day, changes.set(key, change));
  }
  return Array.from(days, ([day, changes]) => ({ day, changes: [...changes.values()] }));
}
