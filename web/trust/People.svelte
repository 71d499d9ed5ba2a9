<script lang="ts">
  import type { WriterId } from "../../core/ids.ts";
  import type { People } from "../../core/people/members.ts";
  import type { Invite } from "../../core/governance/governance.ts";
  import { screenUrl } from "../shell/routes.ts";
  import Screen from "../shell/Screen.svelte";
  import { ask, openDialog } from "../ui/dialogs.svelte.ts";
  import { attempt } from "../ui/toasts.svelte.ts";
  import { counted, dayOf } from "../ui/wording.ts";
  import { live } from "../vault/live.svelte.ts";
  import { useVault } from "../vault/open-vault.svelte.ts";
  import Member from "./Member.svelte";

  const vault = useVault();
  const { people } = vault.api;
  const listed = live(() => people.listPeople());
  const NOBODY: People = { members: [], waiting: [], invites: [], requests: [] };
  const { members, waiting, invites, requests } = $derived(listed.value ?? NOBODY);
  const admin = $derived(vault.me?.role === "admin");
  const hub = $derived(vault.about?.hub);
  const reachable = $derived(vault.status?.state === "synced" || vault.status?.state === "syncing");

  function guestOf({ for: guest }: Invite): string {
    if ("member" in guest)
      return `A device for ${members.find(({ id }) => id === guest.member)?.name ?? "a member"}`;
    return `${guest.name ?? (guest.kind === "agent" ? "An agent" : "Somebody")}, as ${guest.role}`;
  }

  const admit = (writer: WriterId) =>
    ask({
      title: "Admit this key as a writer",
      message: `Check that ${writer} is theirs. The changes that were held for it then count.`,
      field: { label: "Name" },
      action: "Admit",
      run: (name) => people.addWriter({ writer, name }),
    });
</script>

<Screen title="People and agents" summary="Every change is signed by one of them.">
  {#snippet actions()}
    {#if admin && hub}
      <button class="button primary" onclick={() => openDialog(import("./Invite.svelte"), { hub })}>
        Invite
      </button>
    {/if}
  {/snippet}
  {#if listed.error}<p class="notice bad" role="alert">{listed.error}</p>{/if}
  {#if admin && !hub}
    <p class="notice">
      To invite somebody, first <a href={screenUrl(vault.id, "settings")}>put this vault on a hub</a>.
    </p>
  {/if}
  {#if requests.length > 0 && !reachable}
    <p class="notice warn">
      {counted(requests.length, "change")} to these terms will take effect when the hub is reached.
    </p>
  {/if}
  <ul class="list" aria-label="Members">
    {#each members as member (member.id)}<Member {member} />{/each}
  </ul>
  {#if admin && waiting.length > 0}
    <section>
      <h2 class="caption">Waiting to be admitted</h2>
      <ul class="list">
        {#each waiting as { writer, ops } (writer)}
          <li class="row wrap">
            <span class="grow">
              <code>{writer.slice(0, 12)}</code> <span class="muted">{counted(ops, "change")} held</span>
            </span>
            <button class="button" onclick={() => admit(writer)}>Admit</button>
            <button class="button danger" onclick={() => attempt(() => people.removeDevice(writer))}>
              Turn away
            </button>
          </li>
        {/each}
      </ul>
    </section>
  {/if}
  {#if invites.length > 0}
    <section>
      <h2 class="caption">Open invites</h2>
      <ul class="list" aria-label="Open invites">
        {#each invites as invite (invite.issuer + invite.id)}
          <li class="row">
            <div class="grow">
              <div class="truncate">{guestOf(invite)}</div>
              <div class="muted small">From {vault.nameOf(invite.issuer)}, until {dayOf(invite.expires)}</div>
            </div>
            {#if admin || vault.me?.keys.includes(invite.issuer)}
              <button class="button quiet" onclick={() => attempt(() => people.withdrawInvite(invite.id))}>
                Withdraw
              </button>
            {/if}
          </li>
        {/each}
      </ul>
    </section>
  {/if}
</Screen>

<style>
  section {
    margin-top: 2rem;
  }

  .notice {
    margin-bottom: 1rem;
  }
</style>
