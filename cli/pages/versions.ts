/** On the command line a page's version is the record that made it, named by the start of that record's id. */
import { OkfError } from "../../core/errors.ts";
import type { OpKey } from "../../core/ids.ts";
import { placeOf, recordId } from "../../core/log/order.ts";
import type { Replica } from "../../core/replica.ts";
import type { Page } from "../../core/vault/page.ts";

export function versionName(op: OpKey): string {
  const { counter, writer } = placeOf(op);
  return `${counter}@${writer.slice(0, 6)}`;
}

/** The page as that version left it. */
export async function versionOf(
  { pages }: Replica,
  { id, path }: Page,
  name: string,
): Promise<Page & { op: OpKey }> {
  const start = name.includes("@") ? name : `${name}@`;
  const events = (await pages.history(id)).filter(({ by }) => recordId(placeOf(by.op)).startsWith(start));
  const op = new Set(events.map(({ by }) => by.writer)).size === 1 ? events[0]?.by.op : undefined;
  const page = op && (await pages.asOf(id, op));
  if (op && page) return { ...page, op };
  const problem = events.length > 0 ? "several versions that start" : "no version";
  throw new OkfError(
    "not-found",
    `${JSON.stringify(path)} has ${problem} ${JSON.stringify(name)}. \`okfhub log\` lists them.`,
  );
}

/** The page just before its last change. Undefined if it has not changed since it was made. */
export async function previousVersion(
  { pages }: Replica,
  { id }: Page,
): Promise<(Page & { op: OpKey }) | undefined> {
  const counted = (await pages.history(id)).filter(({ verdict, idle }) => !verdict && !idle);
  const [last, ...earlier] = counted.map(({ by }) => by.op);
  const op = last && earlier.find((each) => versionName(each) !== versionName(last));
  const page = op && (await pages.asOf(id, op));
  return op && page && { ...page, op };
}
