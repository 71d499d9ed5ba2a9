import type { Component } from "svelte";
import type { ScreenName } from "./routes.ts";

export const SCREENS: Partial<Record<ScreenName, () => Promise<{ default: Component }>>> = {
};
