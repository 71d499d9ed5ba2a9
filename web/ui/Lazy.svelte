<!-- @component Shows a component once its code has loaded: `<Lazy load={() => import("./X.svelte")} props={{ … }} />`. -->
<script lang="ts" generics="Props extends Record<string, unknown>">
  import type { Component } from "svelte";
  import { messageOf } from "../../core/errors.ts";

  const { load, props }: { load: () => Promise<{ default: Component<Props> }>; props: Props } = $props();
</script>

{#await load() then { default: Loaded }}
  <Loaded {...props} />
{:catch error}
  <p class="notice bad" role="alert">
    This part of the app did not load. Reload the page to try again. ({messageOf(error)})
  </p>
{/await}
