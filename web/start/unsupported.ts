import { mount } from "svelte";
import Notice from "./Notice.svelte";

export function explain(message: string): void {
  mount(Notice, { target: document.body, props: { title: "okfhub cannot run here", problem: message } });
}
