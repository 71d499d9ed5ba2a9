import { messageOf } from "../../core/errors.ts";

interface Toast {
  readonly text: string;
  /** A problem, or a toast that is `sticky`, stays until it is dismissed. */
  readonly problem?: boolean;
  readonly sticky?: boolean;
  readonly action?: { readonly title: string; readonly run: () => unknown };
}

const LIFETIME_MS = 8000;
const MOST_SHOWN = 3;

let shown = $state.raw<readonly Toast[]>([]);

export const toasts = {
  get shown() {
    return shown;
  },
  dismiss(toast: Toast) {
    shown = shown.filter((other) => other !== toast);
  },
};

export function toast(text: string, options: Omit<Toast, "text"> = {}): void {
  const added = { text, ...options };
  shown = [...shown.filter((other) => other.text !== text), added].slice(-MOST_SHOWN);
  if (!added.problem && !added.sticky) setTimeout(() => toasts.dismiss(added), LIFETIME_MS);
}

/** Runs what the user asked for, and tells them if it fails. */
export async function attempt(intent: () => unknown): Promise<void> {
  try {
    await intent();
  } catch (error) {
    toast(messageOf(error), { problem: true });
  }
}
