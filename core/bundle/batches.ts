import type { Draft } from "../change/draft.ts";
import { type ErrorCode, OkfError } from "../errors.ts";
import type { ChangeOptions, Replica } from "../replica.ts";

/** What is held in memory, and committed, at a time. */
const BATCH_BYTES = 16 * 1024 * 1024;
/** What an item counts for where its size is unknown or small. */
const LEAST_BYTES = 4096;

/** Refusals of one item, which say nothing of the next. */
const OWN_FAULTS: readonly ErrorCode[] = [
  "exists",
  "forbidden",
  "invalid",
  "invalid-path",
  "limit",
  "not-found",
];

export function* batchesOf<Item>(
  items: Iterable<Item>,
  sizeOf: (item: Item) => number = () => BATCH_BYTES / 256,
): Generator<Item[]> {
  let [batch, bytes] = [[] as Item[], 0];
  for (const item of items) {
    batch.push(item);
    if ((bytes += Math.max(sizeOf(item), LEAST_BYTES)) < BATCH_BYTES) continue;
    yield batch;
    [batch, bytes] = [[], 0];
  }
  if (batch.length > 0) yield batch;
}

/** Like `changeMany`, but an item that is refused gets its error for a result, and the others go in. */
export async function changeEach<Item, T>(
  replica: Replica,
  items: readonly Item[],
  intent: (draft: Draft, item: Item) => Promise<T>,
  options?: ChangeOptions,
): Promise<[Item, T | OkfError][]> {
  const results: [Item, T | OkfError][] = [];
  // A refusal gives up its whole commit. So go on with the items before it, and then with those after.
  for (let end = items.length; results.length < items.length;) {
    let reached = results.length;
    const attempt = async (draft: Draft, [index, item]: [number, Item]): Promise<[Item, T]> => {
      reached = index;
      return [item, await intent(draft, item)];
    };
    const some = items
      .slice(results.length, end)
      .map((item, index): [number, Item] => [results.length + index, item]);
    try {
      results.push(...(await replica.changeMany(some, attempt, options)));
      end = items.length;
    } catch (error) {
      if (!(error instanceof OkfError && OWN_FAULTS.includes(error.code))) throw error;
      const [first] = some;
      if (first?.[0] === reached) results.push([first[1], error]);
      end = first?.[0] === reached ? items.length : reached;
    }
  }
  return results;
}
