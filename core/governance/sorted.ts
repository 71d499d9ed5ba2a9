import { bisect } from "../bisect.ts";

/** An immutable list in order of id: plain JSON with one spelling, searched in log time and cheap to copy. */
export type Sorted<Item extends { readonly id: string }> = readonly Item[];

const placeOf = (list: Sorted<{ readonly id: string }>, id: string) => bisect(list, (item) => item.id < id);

export function byId<Item extends { readonly id: string }>(list: Sorted<Item>, id: string): Item | undefined {
  const item = list[placeOf(list, id)];
  return item?.id === id ? item : undefined;
}

/** Replaces the item of the same id, if there is one. */
export function withItem<Item extends { readonly id: string }>(list: Sorted<Item>, item: Item): Sorted<Item> {
  const place = placeOf(list, item.id);
  return list.toSpliced(place, Number(list[place]?.id === item.id), item);
}
