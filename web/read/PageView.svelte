<!-- @component One page. Its title and text come first; all else follows the first paint. -->
<script lang="ts">
  import { Check, Ellipsis, Pencil } from "lucide";
  import { tick } from "svelte";
  import type { Page } from "../../core/vault/page.ts";
  import { provideCommands } from "../shell/commands.svelte.ts";
  import { router } from "../shell/router.svelte.ts";
  import Toolbar from "../shell/Toolbar.svelte";
  import Icon from "../ui/Icon.svelte";
  import IconButton from "../ui/IconButton.svelte";
  import Lazy from "../ui/Lazy.svelte";
  import { type MenuItem, openMenu } from "../ui/menu.ts";
  import { useVault } from "../vault/open-vault.svelte.ts";
  import Markdown from "./Markdown.svelte";
  import { quickTitle } from "./title.ts";

  const { page }: { page: Page } = $props();
  const vault = useVault();
  let editing = $state(router.visit.edit === true);
  let toggle = $state<HTMLElement>();
  let exactTitle = $state<string>();

  // Derived strings stay equal across a commit that left them alone, so that it renders nothing.
  const title = $derived(exactTitle ?? quickTitle(page));
  const path = $derived(page.path);
  const body = $derived(page.body);
  const sources = $derived(`[${page.fields.find(({ key }) => key === "sources")?.entries?.join() ?? ""}]`);
  const editable = $derived(!page.attachment && !page.deleted && vault.canWrite);

  async function onclose() {
    editing = false;
    await tick();
    toggle?.focus({ preventScroll: true });
  }

  const toggleEditing = () => (editing ? onclose() : (editing = true));

  const actions = () => import("./page-actions.ts");
  const ontick = async (edit: (body: string) => string | undefined) =>
    (await actions()).editBody(vault, page.id, edit);

  let commands = $state.raw<readonly MenuItem[]>([]);
  provideCommands(() => [
    ...(editable || editing
      ? [
          {
            title: editing ? "Stop editing" : "Edit this page",
            keys: "Mod-e",
            icon: Pencil,
            run: toggleEditing,
          },
        ]
      : []),
    ...commands,
  ]);

  $effect(() => {
    const shown = page;
    if (!vault.painted) return;
    void actions().then(({ pageCommands, titleOf }) => {
      exactTitle = titleOf(shown);
      commands = pageCommands(vault, shown);
    });
  });
</script>

<svelte:head><title>{title}</title></svelte:head>

<Toolbar>
  {#if editable || editing}
    <button bind:this={toggle} class={["button", editing ? "primary" : "quiet"]} onclick={toggleEditing}>
      <Icon of={editing ? Check : Pencil} size={15} />{editing ? "Done" : "Edit"}
    </button>
  {/if}
  <IconButton
    icon={Ellipsis}
    label="Page actions"
    aria-haspopup="menu"
    onclick={(event) => openMenu(event, commands)}
  />
</Toolbar>

<div class="page">
  <article>
    <h1>{title}</h1>
    <div class="facts">
      {#if vault.painted}<Lazy load={() => import("./Facts.svelte")} props={{ page, title, editing }} />{/if}
    </div>
    {#if page.attachment}
      <Lazy load={() => import("./AttachmentView.svelte")} props={{ path, attachment: page.attachment }} />
    {:else if editing}
      <Lazy load={() => import("../editor/Properties.svelte")} props={{ page }} />
      <Lazy load={() => import("../editor/Editor.svelte")} props={{ page, onclose }} />
    {:else}
      <Markdown {path} {body} {title} {sources} ontick={editable ? ontick : undefined} />
    {/if}
  </article>
  {#if vault.painted}<Lazy load={() => import("./Rail.svelte")} props={{ page, editing }} />{/if}
</div>

<style>
  .page {
    display: grid;
    grid-template-columns: minmax(0, var(--column));
    justify-content: center;
    padding: 2rem var(--gutter) 6rem;
    gap: 3rem 3.5rem;
  }

  /* The room that the facts will take, so that the text does not move when they arrive. */
  .facts {
    min-height: 3.5rem;
    margin: 0.75rem 0 1.5rem;
  }

  @container (min-width: 62rem) {
    .page {
      grid-template-columns: minmax(0, var(--column)) 15rem;
    }
  }

  @media (max-width: 760px) {
    .page {
      padding-top: 1.25rem;
    }
  }
</style>
