/**
 * Lets calls that overlap share one commit. `run` starts a commit, which calls `take` once its turn has come,
 * and gives one result for each item. Later calls begin the next group.
 */
export function grouped<Item, Result>(
  run: (take: () => readonly Item[]) => Promise<Result[]>,
): (item: Item) => Promise<Result> {
  let gathering: { readonly items: Item[]; readonly results: Promise<Result[]> } | undefined;
  const gather = () => {
    const items: Item[] = [];
    const take = () => {
      if (gathering?.items === items) gathering = undefined;
      return items;
    };
    return { items, results: run(take).finally(take) };
  };
  return async (item) => {
    const { items, results } = (gathering ??= gather());
    const index = items.push(item) - 1;
    return (await results)[index] as Result;
  };
}
