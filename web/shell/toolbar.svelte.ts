import type { Snippet } from "svelte";

let shown = $state.raw<Snippet>();

/** The open screen's buttons, at the end of the top bar. */
export const toolbar = {
  get shown() {
    return shown;
  },
};

/** Shows them for as long as the calling component is mounted. */
export function provideToolbar(buttons: Snippet): void {
  $effect(() => {
    shown = buttons;
    return () => {
      if (shown === buttons) shown = undefined;
    };
  });
}
