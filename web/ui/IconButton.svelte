<script lang="ts">
  import type { IconNode } from "lucide";
  import type { HTMLButtonAttributes } from "svelte/elements";
  import Icon from "./Icon.svelte";

  const { icon, label, ...rest }: { icon: IconNode; label: string } & HTMLButtonAttributes = $props();
</script>

<button type="button" class="button icon" aria-label={label} title={label} {...rest}>
  <Icon of={icon} size={18} />
</button>
