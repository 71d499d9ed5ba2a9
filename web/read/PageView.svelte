<script lang="ts">
  import { Check, Ellipsis, Pencil } from "lucide";
  import { tick } from "svelte";
  import { titleOf } from "../../core/okf/facts.ts";
  import type { Page } from "../../core/vault/page.ts";
  import { type Place, readingPlace } from "../editor/place.ts";
  import { provideCommands } from "../shell/commands.svelte.ts";
  import { router } from "../shell/router.svelte.ts";
  import { pageUrl } from "../shell/routes.ts";
  import Toolbar from "../shell/Toolbar.svelte";
  import Icon from "../ui/Icon.svelte";
  import IconButton from "../ui/IconButton.svelte";
  import Lazy from "../ui/Lazy.svelte";
  import { openMenu } from "../ui/menu.ts";
  import { useVault } from "../vault/open-vault.svelte.ts";
  import AttachmentView from "./AttachmentView.svelte";
  import Facts from "./Facts.svelte";
  import Markdown from "./Markdown.svelte";
  import { type BodyEdit, editBody, pageCommands } from "./page-actions.ts";
  import Rail from "./Rail.svelte";
  import { sourcesOf } from "./glance.ts";

  const { page }: { page: Page } = $props();
  const vault = useVault();
  let article = $state<HTMLElement>();
  let place = $state.raw<Place>();
  let editing = $state(router.visit.edit === true);
  let button = $state<HTMLElement>();

  // Derived strings stay equal across a commit that left them alone, so that it renders nothing.
  const title = $derived(titleOf(page));
  const path = $derived(page.path);
  const body = $derived(page.body);
  const sources = $derived(sourcesOf(page));
  const editable = $derived(editing || (!page.attachment && !page.deleted && vault.canWrite));
  const commands = $derived(pageCommands(vault, page));

  async function onclose() {
    editing = false;
    await tick();
    button?.focus({ preventScroll: true });
  }

  /** Running the editor's code and mounting it would together make one long task. */
  async function loadEditor() {
    const editor = await import("../editor/Editor.svelte");
    await new Promise((resolve) => setTimeout(resolve));
    return editor;
  }

  function toggle() {
    if (editing) return onclose();
    place = article && readingPlace(article);
    editing = true;
  }
  const ontick = (edit: BodyEdit) => editBody(vault, page.id, edit);

  provideCommands(() => {
    const edit = {
      title: editing ? "Stop editing" : "Edit this page",
      keys: "Mod-e",
      icon: Pencil,
      run: toggle,
    };
    return editable ? [edit, ...commands] : commands;
  });

  $effect(() => {
    // While the next page is on its way this one is still shown, and is not the one to edit.
    const { edit, url } = router.visit;
    if (edit && url.pathname === pageUrl(vault.id, path)) editing = true;
  });
</script>

<svelte:head><title>{title}</title></svelte:head>

<Toolbar>
  {#if editable}
    <button bind:this={button} class={["button", editing ? "primary" : "quiet"]} onclick={toggle}>
      <Icon of={editing ? Check : Pencil} size={15} />{editing ? "Done" : "Edit"}
    </button>
  {:else if vault.about && !vault.canWrite}
    <span class="chip">Read only</span>
  {/if}
  <IconButton
    icon={Ellipsis}
    label="Page actions"
    aria-haspopup="menu"
    onclick={(event: MouseEvent) => openMenu(event, commands)}
  />
</Toolbar>

<div class="page">
  <article bind:this={article}>
    <h1>{title}</h1>
    <div class="facts"><Facts {page} {title} {editing} /></div>
    {#if page.attachment}
      <AttachmentView {path} attachment={page.attachment} />
    {:else if editing}
      <Lazy load={() => import("../editor/Properties.svelte")} props={{ page }} />
      <Lazy load={loadEditor} props={{ page, place, onclose }} />
    {:else}
      <Markdown {path} {body} {title} {sources} ontick={editable ? ontick : undefined} />
    {/if}
  </article>
  <Rail {page} {title} {editing} />
</div>
