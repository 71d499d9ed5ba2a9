/** A search that is begun while the app is still loading is held, letters and all, until the palette can take it. */
import { matchesKeys } from "../shell/keys.ts";

/** After this long no palette is coming, and the keys belong to whatever is on the screen. */
const LONGEST_HOLD_MS = 5000;

let typed: string | undefined;

function hold(event: KeyboardEvent): void {
  if (matchesKeys("Mod-k", event)) {
    typed = "";
    setTimeout(releaseSearch, LONGEST_HOLD_MS);
  } else if (typed !== undefined && event.key.length === 1 && !event.ctrlKey && !event.metaKey)
    typed += event.key;
  else return;
  event.preventDefault();
}

export const holdSearch = (): void => addEventListener("keydown", hold);

/** What has been typed since the shortcut; undefined if that was not pressed. */
export function releaseSearch(): string | undefined {
  const held = typed;
  typed = undefined;
  removeEventListener("keydown", hold);
  return held;
}
