<script lang="ts">
  import { device } from "../../worker/client.ts";
  import Form from "../ui/Form.svelte";
  import { useVault } from "../vault/open-vault.svelte.ts";

  const { onclose }: { onclose: () => void } = $props();
  const { id } = useVault();
  let link = $state("");
</script>

<Form title="Put this vault on a hub" action="Connect" run={() => device.host(id, link)} {onclose}>
  <p class="muted">
    A hub keeps a copy, and joins your devices and your team. Whoever runs it makes a hosting link with
    <code>okfhub hub allow</code>.
  </p>
  <label class="field">
    Hosting link
    <input
      class="input"
      required
      autocomplete="off"
      spellcheck="false"
      placeholder="https://…"
      bind:value={link}
    />
  </label>
</Form>
