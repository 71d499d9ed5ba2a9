<!-- @component Redeems an invite link, and then takes its secrets out of the address bar. -->
<script lang="ts">
  import { onMount } from "svelte";
  import { messageOf } from "../../core/errors.ts";
  import { requestPersistence } from "../../sw/register.ts";
  import { device } from "../../worker/client.ts";
  import { myName } from "../shell/preferences.ts";
  import { navigate } from "../shell/router.svelte.ts";
  import { attempt, toast } from "../ui/toasts.svelte.ts";
  import Notice from "./Notice.svelte";

  const { link }: { link: string } = $props();
  /** On iOS an installed app does not share the tab's storage, and an invite admits only one of the two. */
  let asking = $state(Reflect.get(navigator, "standalone") === false && navigator.maxTouchPoints > 0);
  let problem = $state<string>();

  async function join() {
    asking = false;
    try {
      await device.join(link, myName.value);
      void requestPersistence();
      navigate(location.pathname, { replace: true });
    } catch (error) {
      problem = messageOf(error);
    }
  }

  const copy = () =>
    attempt(() => navigator.clipboard.writeText(link).then(() => toast("Copied the invite.")));

  onMount(() => {
    if (!asking) void join();
  });
</script>

{#if asking}
  <Notice title="Install okfhub first">
    <p>Safari clears a site's pages after a week without a visit. An installed app keeps them.</p>
    <ol>
      <li>Copy this invite.</li>
      <li>Tap Share, then Add to Home Screen.</li>
      <li>Open okfhub from there, choose “Join with an invite”, and paste.</li>
    </ol>
    <div class="row wrap">
      <button class="button primary" onclick={copy}>Copy the invite</button>
      <button class="button" onclick={join}>Continue in Safari</button>
    </div>
  </Notice>
{:else if problem}
  <Notice title="This invite cannot be used" {problem}><a href="/">Go to your vaults</a></Notice>
{/if}
