import type { Component } from "svelte";

type AnyDialog = Component<{ onclose: () => void }>;

let shown = $state.raw<{ component: AnyDialog; props: object }>();

/** The one dialog that the app shows above whatever screen is open. */
export const dialog = {
  get shown() {
    return shown;
  },
  /** Leaves open any dialog that has taken its place. */
  close(which: typeof shown) {
    if (shown === which) shown = undefined;
  },
};

/** Shows a dialog in place of any other. The component is given `props` and `onclose`. */
export function showDialog<Props extends { onclose: () => void }>(
  component: Component<Props>,
  props: Omit<Props, "onclose">,
): void {
  shown = { component: component as AnyDialog, props };
}

/** The same, for a dialog that is loaded when it is first wanted. */
export async function openDialog<Props extends { onclose: () => void }>(
  module: Promise<{ default: Component<Props> }>,
  props: Omit<Props, "onclose">,
): Promise<void> {
  showDialog((await module).default, props);
}

export interface Question {
  readonly title: string;
  readonly message?: string;
  /** One line of text to ask for. */
  readonly field?: { readonly label: string; readonly value?: string };
  /** The confirming button's name. */
  readonly action: string;
  readonly danger?: boolean;
  /** If this throws, the dialog stays open and shows why. */
  readonly run: (answer: string) => unknown;
}

/** Asks for a confirmation, or for a line of text. */
export const ask = (question: Question): Promise<void> => openDialog(import("./Ask.svelte"), { question });
