import type { Component } from "svelte";
import type { ScreenName } from "./routes.ts";

export const SCREENS: Record<ScreenName, () => Promise<{ default: Component }>> = {
  checkpoints: () => import("../trust/Checkpoints.svelte"),
  history: () => import("../trust/History.svelte"),
  inbox: () => import("../trust/Inbox.svelte"),
  people: () => import("../trust/People.svelte"),
  trash: () => import("../trust/Trash.svelte"),
  graph: () => import("../graph/Graph.svelte"),
  recent: () => import("../find/Recent.svelte"),
  settings: () => import("./Settings.svelte"),
  table: () => import("../find/Table.svelte"),
  tags: () => import("../find/Tags.svelte"),
  wanted: () => import("../find/Wanted.svelte"),
};
