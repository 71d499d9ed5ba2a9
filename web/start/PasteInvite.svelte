<script lang="ts">
  import { ScanLine } from "lucide";
  import { device } from "../../worker/client.ts";
  import { myName } from "../shell/preferences.ts";
  import { pageUrl } from "../shell/routes.ts";
  import Form from "../ui/Form.svelte";
  import Icon from "../ui/Icon.svelte";
  import Lazy from "../ui/Lazy.svelte";
  import LinkField from "./LinkField.svelte";

  const { onclose }: { onclose: () => void } = $props();
  let link = $state("");
  let scanning = $state(false);

  function onread(text: string) {
    link = text;
    scanning = false;
  }

  // A full load, since this may be the screen of that same vault having failed to open.
  const join = async () => location.assign(pageUrl(await device.join(link, myName.value)));
</script>

<Form title="Join with an invite" action="Join" run={join} {onclose}>
  <LinkField label="Invite link" bind:value={link} />
  {#if scanning}
    <Lazy load={() => import("./Scanner.svelte")} props={{ onread }} />
  {:else}
    <button type="button" class="button" onclick={() => (scanning = true)}>
      <Icon of={ScanLine} /> Scan a QR code
    </button>
  {/if}
  <label class="field">Your name <input class="input" autocomplete="name" bind:value={myName.value} /></label>
</Form>
