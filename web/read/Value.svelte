<!-- @component A value from the frontmatter, however deeply nested. Addresses and paths in it are links. -->
<script lang="ts">
  import { readHref, readWikilink } from "../../core/okf/references.ts";
  import { isList, isMapping, type Value } from "../../core/okf/yaml.ts";
  import { live } from "../vault/live.svelte.ts";
  import { useVault } from "../vault/open-vault.svelte.ts";
  import { linkUrl } from "./dress.ts";
  import Self from "./Value.svelte";

  const { value, key = "", from }: { value: Value | undefined; key?: string; from: string } = $props();
  const vault = useVault();
  const PATH_KEYS = ["resource", "computation", "superseded_by"];
  const MOST_ITEMS = 200;

  const text = $derived(typeof value === "object" || value === undefined ? "" : String(value));
  const reference = $derived.by(() => {
    const wiki = /^\[\[(.+)\]\]$/.exec(text)?.[1];
    if (wiki) return readWikilink(wiki);
    return PATH_KEYS.includes(key) && text ? readHref(text, "field") : undefined;
  });
  const href = live(async () => {
    const asked = reference;
    const [to] = asked ? await vault.api.links.follow(from, [asked]) : [];
    return asked && to && !to.missing ? linkUrl(vault.id, to.path, asked) : undefined;
  });
</script>

{#if isList(value)}
  <ul class={{ inline: value.every((item) => typeof item !== "object") }}>
    {#each value.slice(0, MOST_ITEMS) as item, index (index)}<li>
        <Self value={item} {key} {from} />
      </li>{/each}
    {#if value.length > MOST_ITEMS}<li class="muted">and {value.length - MOST_ITEMS} more</li>{/if}
  </ul>
{:else if isMapping(value)}
  <dl>
    {#each Object.entries(value) as [name, item] (name)}
      <dt>{name}</dt>
      <dd><Self value={item} key={name} {from} /></dd>
    {/each}
  </dl>
{:else if /^https?:\/\/\S+$/.test(text)}
  <a href={text} target="_blank" rel="noopener noreferrer">{text}</a>
{:else if href.value}
  <a href={href.value}>{text}</a>
{:else}
  {text || "—"}
{/if}

<style>
  dl {
    display: grid;
    grid-template-columns: fit-content(42%) minmax(0, 1fr);
    font-size: var(--small);
    overflow-wrap: anywhere;
    gap: 0.375rem 1.25rem;
  }

  dt {
    color: var(--muted);
  }

  ul {
    padding: 0;
    list-style: none;
  }

  ul:not(.inline) > li + li {
    margin-top: 0.5rem;
    padding-top: 0.5rem;
    border-top: 1px solid var(--line);
  }

  .inline > li {
    display: inline;
  }

  .inline > li + li::before {
    color: var(--muted);
    content: " · ";
  }

  @media (max-width: 760px) {
    dd:has(:global(dl)) {
      grid-column: 1 / -1;
      padding-left: 0.75rem;
      border-left: 1px solid var(--line);
    }
  }
</style>
