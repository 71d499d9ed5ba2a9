import type { Snippet } from "svelte";
import { SvelteSet } from "svelte/reactivity";

/** The open screen's buttons, which the top bar shows at its end. */
export const toolbars = new SvelteSet<Snippet>();
