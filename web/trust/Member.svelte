<script lang="ts">
  import { Bot, Ellipsis, Server, User } from "lucide";
  import type { DeviceListing, MemberListing } from "../../core/people/members.ts";
  import { ask, openDialog } from "../ui/dialogs.svelte.ts";
  import Icon from "../ui/Icon.svelte";
  import IconButton from "../ui/IconButton.svelte";
  import { type MenuItem, openMenu } from "../ui/menu.ts";
  import { counted } from "../ui/wording.ts";
  import { useVault } from "../vault/open-vault.svelte.ts";
  import { limitsOf } from "./terms.ts";

  const ICONS = { person: User, agent: Bot, hub: Server };
  const KEPT = "What was written so far stays, and so does the copy of the vault that is already there.";

  const { member }: { member: MemberListing } = $props();
  const vault = useVault();
  const { people } = vault.api;
  const devices = $derived(member.devices.filter(({ removed }) => !removed));

  const rename = () =>
    ask({
      title: `Rename ${member.name}`,
      field: { label: "Name", value: member.name },
      action: "Rename",
      run: (name) => people.renameMember(name, member.id),
    });

  function removal(what: string, run: () => unknown): MenuItem {
    const question = { title: `Remove ${what}?`, message: KEPT, action: "Remove", danger: true, run };
    return { title: `Remove ${what}`, danger: true, run: () => ask(question) };
  }

  const deviceRemoval = ({ name, writer }: DeviceListing) =>
    removal(`the device ${name ?? ""} (${writer.slice(0, 6)})`, () => people.removeDevice(writer));

  const items = $derived.by(() => {
    const { hub } = vault.about ?? {};
    const admin = vault.me?.role === "admin" && !member.removed;
    const [manages, keeps] = [admin || (member.own && !member.removed), devices.some(({ keeper }) => keeper)];
    const spare = manages && devices.length > 1 ? devices.filter(({ keeper, own }) => !keeper && !own) : [];
    return [
      admin &&
        !keeps && { title: "Role and limits", run: () => openDialog(import("./Policy.svelte"), { member }) },
      manages && { title: "Rename", run: rename },
      manages &&
        hub !== undefined && {
          title: "Add a device",
          run: () => openDialog(import("./Invite.svelte"), { hub, member }),
        },
      vault.canWrite && {
        title: "Undo their changes",
        run: () => openDialog(import("./Undo.svelte"), { member }),
      },
      ...spare.map(deviceRemoval),
      admin && !keeps && !member.own && removal(member.name, () => people.removeMember(member.id)),
    ].filter((item) => item !== false);
  });
</script>

<li class="row">
  <span class={["badge", { agent: member.kind === "agent" }]}>
    <Icon of={ICONS[member.kind]} size={18} />
  </span>
  <div class="grow">
    <div class="truncate">
      <strong>{member.name}</strong>{#if member.own}<span class="muted">&nbsp;(you)</span>{/if}
    </div>
    <div class="limits muted small">
      {[
        member.kind,
        ...(member.removed ? [] : [counted(devices.length, "device"), ...limitsOf(member)]),
      ].join(" · ")}
    </div>
  </div>
  <span class={["chip", member.removed ? "bad" : member.role === "admin" && "accent"]}>
    {member.removed ? "removed" : member.role}
  </span>
  {#if items.length > 0}
    <IconButton
      icon={Ellipsis}
      label="Manage {member.name}"
      onclick={(event: MouseEvent) => openMenu(event, items)}
    />
  {/if}
</li>

<style>
  .badge {
    display: grid;
    flex: none;
    place-items: center;
    width: 2.25rem;
    height: 2.25rem;
    margin-right: 0.25rem;
    border-radius: 50%;
    background: var(--sunken);
    color: var(--soft);
  }

  .agent {
    border-radius: 30%;
    background: var(--accent-wash);
    color: var(--accent);
  }

  strong {
    font-weight: 600;
  }

  .limits {
    overflow-wrap: anywhere;
  }

  .limits::first-letter {
    text-transform: uppercase;
  }

  .chip {
    flex: none;
  }
</style>
