import type { Component } from "svelte";
import type { ScreenName } from "./routes.ts";

export const SCREENS: Partial<Record<ScreenName, () => Promise<{ default: Component }>>> = {
  checkpoints: () => import("../trust/Checkpoints.svelte"),
  history: () => import("../trust/History.svelte"),
  inbox: () => import("../trust/Inbox.svelte"),
  people: () => import("../trust/People.svelte"),
  trash: () => import("../trust/Trash.svelte"),
};
