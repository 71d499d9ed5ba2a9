<!-- @component Asks on what terms, and then shows the link. With `member`, invites another device of theirs. -->
<script lang="ts">
  import type { MemberListing } from "../../core/people/members.ts";
  import Dialog from "../ui/Dialog.svelte";
  import Form from "../ui/Form.svelte";
  import QrCode from "../ui/QrCode.svelte";
  import { attempt } from "../ui/toasts.svelte.ts";
  import { dayOf } from "../ui/wording.ts";
  import { useVault } from "../vault/open-vault.svelte.ts";
  import { formOf, termsFrom } from "./terms.ts";
  import TermsFields from "./TermsFields.svelte";

  const { hub, member, onclose }: { hub: string; member?: MemberListing; onclose: () => void } = $props();
  const vault = useVault();
  let form = $state(formOf());
  let kind = $state<"person" | "agent">("person");
  let name = $state("");
  let invite = $state.raw<{ link: string; expires: number }>();
  let copied = $state(false);

  const forAgent = $derived((member?.kind ?? kind) === "agent");
  const handed = $derived(
    invite && (forAgent ? `okfhub mcp --setup --invite '${invite.link}'` : invite.link),
  );

  async function create() {
    const guest = member
      ? { member: member.id }
      : { ...termsFrom(form), kind, name: name.trim() || undefined };
    invite = await vault.api.people.createInvite({ hub, ...guest });
  }

  async function copy(text: string) {
    await navigator.clipboard.writeText(text);
    copied = true;
  }
</script>

{#if invite && handed}
  <Dialog title="Invite ready" {onclose}>
    <p class="muted">
      {forAgent ? "Run this where the agent works." : "Send this link, or let them scan it."}
      It admits one device until {dayOf(invite.expires)}, and is not shown again.
    </p>
    <div class="row">
      <input
        class="input"
        readonly
        aria-label={forAgent ? "Command" : "Invite link"}
        value={handed}
        onfocus={({ currentTarget }) => currentTarget.select()}
      />
      <button class="button primary" onclick={() => attempt(() => copy(handed))}>
        {copied ? "Copied" : "Copy"}
      </button>
    </div>
    {#if !forAgent}<div class="code"><QrCode text={invite.link} /></div>{/if}
    {#if vault.status?.state === "offline" || vault.status?.state === "problem"}
      <p class="notice warn">It works once this device has reached the hub.</p>
    {/if}
    {#if /^(?:localhost|127\.0\.0\.1|\[::1\])$/.test(new URL(hub).hostname)}
      <p class="notice">The hub's address is local, so the invite works only on this computer.</p>
    {/if}
    {#if vault.about?.governance.keyId}<p class="notice warn">
        It holds the vault's key. Send it privately.
      </p>{/if}
  </Dialog>
{:else}
  <Form
    title={member ? `Add a device for ${member.name}` : "Invite"}
    action="Create the invite"
    run={create}
    onclose={() => invite ?? onclose()}
  >
    {#if member}
      <p class="muted">The device writes as {member.name}, on the same terms.</p>
    {:else}
      <div class="row" role="radiogroup" aria-label="Who">
        <label class="row grow">
          <input type="radio" name="kind" value="person" bind:group={kind} />A person
        </label>
        <label class="row grow">
          <input type="radio" name="kind" value="agent" bind:group={kind} />An agent
        </label>
      </div>
      <label class="field">
        Name
        <input
          class="input"
          required={forAgent}
          placeholder={forAgent ? "" : "They can choose"}
          autocomplete="off"
          bind:value={name}
        />
      </label>
      <TermsFields bind:form />
    {/if}
  </Form>
{/if}

<style>
  .code {
    justify-self: center;
  }
</style>
