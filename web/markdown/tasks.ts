import { taskStates } from "./html.ts";
import type { Slice } from "./slices.ts";

const withBox = (text: string, at: number, ticked: boolean) =>
  `${text.slice(0, at + 1)}${ticked ? "x" : " "}${text.slice(at + 2)}`;

/**
 * The body with the slice's `index`th task ticked or cleared. Boxes in code look the same as real ones, so each
 * is tried until the parser agrees that the right task changed.
 */
export function toggleTask(body: string, slice: Slice, index: number): string | undefined {
  const ticked = !taskStates(slice.text)[index];
  const box = [...slice.text.matchAll(/\[[ x]\]/gi)]
    .slice(index)
    .find((match) => taskStates(withBox(slice.text, match.index, ticked))[index] === ticked);
  return box && withBox(body, slice.at + box.index, ticked);
}
