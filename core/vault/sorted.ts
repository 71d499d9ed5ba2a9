/** An immutable list in order of id: plain JSON with one spelling, searched in log time and cheap to copy. */
export type Sorted<Item extends { readonly id: string }> = readonly Item[];

function placeOf(list: Sorted<{ readonly id: string }>, id: string): number {
  let [low, high] = [0, list.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((list[middle]?.id ?? id) < id) low = middle + 1;
    else high = middle;
  }
  return low;
}

export function byId<Item extends { readonly id: string }>(list: Sorted<Item>, id: string): Item | undefined {
  const item = list[placeOf(list, id)];
  return item?.id === id ? item : undefined;
}

/** Replaces the item of the same id, if there is one. */
export function withItem<Item extends { readonly id: string }>(list: Sorted<Item>, item: Item): Sorted<Item> {
  const place = placeOf(list, item.id);
  return list.toSpliced(place, Number(list[place]?.id === item.id), item);
}
