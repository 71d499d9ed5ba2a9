<!-- @component A dialog around one action. It closes when `run` succeeds, and otherwise shows why it failed. -->
<script lang="ts">
  import type { Snippet } from "svelte";
  import { messageOf } from "../../core/errors.ts";
  import Dialog from "./Dialog.svelte";

  interface Props {
    title: string;
    action: string;
    danger?: boolean;
    /** How much of `run` is done, from 0 to 1, if that is known. */
    progress?: number;
    run: () => unknown;
    onclose: () => void;
    children: Snippet;
  }

  const { title, action, danger = false, progress, run, onclose, children }: Props = $props();
  let busy = $state(false);
  let problem = $state<string>();

  async function submit(event: SubmitEvent) {
    event.preventDefault();
    if (busy) return;
    busy = true;
    try {
      await run();
      onclose();
    } catch (error) {
      problem = messageOf(error);
    } finally {
      busy = false;
    }
  }
</script>

<Dialog {title} {onclose}>
  <form class="stack" onsubmit={submit} aria-busy={busy}>
    {@render children()}
    {#if problem}<p class="notice bad" role="alert">{problem}</p>{/if}
    {#if busy}<progress aria-label="Working" {...progress ? { value: progress } : {}}></progress>{/if}
    <div class="row">
      <button type="button" class="button quiet" onclick={onclose}>Cancel</button>
      <button class={["button", danger ? "danger" : "primary"]}>{action}</button>
    </div>
  </form>
</Dialog>

<style>
  .row {
    justify-content: end;
  }
</style>
