<script lang="ts">
  import { device } from "../../worker/client.ts";
  import Form from "../ui/Form.svelte";
  import { useVault } from "../vault/open-vault.svelte.ts";
  import LinkField from "./LinkField.svelte";

  const { onclose }: { onclose: () => void } = $props();
  const { id } = useVault();
  let link = $state("");
</script>

<Form title="Put this vault on a hub" action="Connect" run={() => device.host(id, link)} {onclose}>
  <p class="muted">
    A hub keeps a copy, and joins your devices and your team. Whoever runs it makes a hosting link with
    <code>okfhub hub allow</code>.
  </p>
  <LinkField label="Hosting link" bind:value={link} />
</Form>
