<!-- @component Edits a page's frontmatter. A value is saved when its control is left, and changes only its own lines. -->
<script lang="ts">
  import { ChevronDown, ChevronRight, Plus } from "lucide";
  import { OkfError } from "../../core/errors.ts";
  import type { Content } from "../../core/okf/content.ts";
  import { frontmatterFault, parseFile } from "../../core/okf/file.ts";
  import type { Page } from "../../core/vault/page.ts";
  import { openDialog } from "../ui/dialogs.svelte.ts";
  import Icon from "../ui/Icon.svelte";
  import { attempt } from "../ui/toasts.svelte.ts";
  import { useVault } from "../vault/open-vault.svelte.ts";
  import { withText } from "./properties.ts";
  import Property from "./Property.svelte";

  const { page }: { page: Page } = $props();
  const vault = useVault();
  let open = $state(false);

  const fault = $derived(frontmatterFault(page));
  /** Frontmatter that was typed or mended in the text. */
  const typed = $derived(page.frame ? undefined : parseFile(page.body).content);

  async function save(shown: Page, edit: (content: Content) => Content): Promise<Page> {
    const content = edit(shown);
    return { ...shown, ...(await vault.api.edit.save(shown, content)), body: content.body };
  }

  function add(key: string, text: string) {
    if (!page.fields.some((field) => field.key === key))
      return save(page, (content) => withText(content, key, text));
    throw new OkfError("exists", `The page has "${key}" already. Change its value instead.`);
  }
</script>

<div class="properties">
  {#if fault}
    <p class="notice warn">Line {fault.line}: {fault.message} Mend it in the text to set properties.</p>
  {:else if typed?.frame}
    <p class="notice row wrap">
      <span class="grow">The text starts with frontmatter.</span>
      <button class="button" onclick={() => attempt(() => save(page, () => typed))}>
        Make it properties
      </button>
    </p>
  {:else}
    <button class="toggle row muted" aria-expanded={open} onclick={() => (open = !open)}>
      <Icon of={open ? ChevronDown : ChevronRight} />
      Properties
      {#if !open}<span class="small truncate" aria-hidden="true">
          {page.fields.map(({ key }) => key).join(" · ")}
        </span>{/if}
    </button>
    {#if open}
      {#each page.fields as { key } (key)}<Property {page} {key} {save} />{/each}
      <button class="toggle row muted" onclick={() => openDialog(import("./NewProperty.svelte"), { add })}>
        <Icon of={Plus} />Add a property
      </button>
    {/if}
  {/if}
</div>

<style>
  .properties {
    margin-bottom: 0.5rem;
  }

  .toggle {
    max-width: 100%;
    min-height: var(--control);
    font-weight: 500;
  }

  .toggle:hover {
    color: var(--text);
  }

  .toggle span {
    font-weight: 400;
  }
</style>
