import { taskStates } from "./html.ts";
import type { Slice } from "./slices.ts";

const BOX = /\[[ x]\]/gi;

const withBox = (text: string, at: number, ticked: boolean) =>
  `${text.slice(0, at + 1)}${ticked ? "x" : " "}${text.slice(at + 2)}`;

/**
 * The body with the slice's `index`th task ticked or cleared; undefined if the body no longer has that slice, other
 * ticks aside. Boxes in code look the same as real ones, so each is tried until the parser says that the task changed.
 */
export function withTask(body: string, slice: Slice, index: number, ticked: boolean): string | undefined {
  const text = body.slice(slice.at, slice.at + slice.text.length);
  if (text.replace(BOX, "") !== slice.text.replace(BOX, "")) return undefined;
  if (taskStates(text)[index] === ticked) return body;
  const box = [...text.matchAll(BOX)]
    .slice(index)
    .find((match) => taskStates(withBox(text, match.index, ticked))[index] === ticked);
  return box && withBox(body, slice.at + box.index, ticked);
}
