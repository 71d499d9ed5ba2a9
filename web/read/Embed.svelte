<!-- @component What an image in a page stands for: a file or a page of the vault, or a picture on another host. -->
<script lang="ts">
  import { ImageOff } from "lucide";
  import type { Snippet } from "svelte";
  import { titleOf } from "../../core/okf/facts.ts";
  import { sectionOf } from "../../core/okf/headings.ts";
  import type { Reference } from "../../core/okf/references.ts";
  import Icon from "../ui/Icon.svelte";
  import { live } from "../vault/live.svelte.ts";
  import { useVault } from "../vault/open-vault.svelte.ts";
  import { linkUrl } from "./dress.ts";
  import Media from "./Media.svelte";

  interface Props {
    from: string;
    /** Undefined where `src` leads out of the vault. */
    reference?: Reference;
    src: string;
    alt: string;
    width?: number;
    embedded?: Snippet<[{ path: string; body: string; title: string }]>;
  }

  const { from, reference, src, alt, width, embedded }: Props = $props();
  const vault = useVault();
  const address = $derived(src.replace(/^(?:http:)?\/\//i, "https://"));
  const host = $derived(URL.canParse(address) ? new URL(address).host : "");
  let allowed = $state(false);

  const found = live(async () => {
    const [to] = reference ? await vault.api.links.follow(from, [reference]) : [];
    return { page: to && (await vault.api.pages.at(to.path)) };
  });
  const page = $derived(found.value?.page);
  const body = $derived.by(() => {
    const section = page && reference?.fragment ? sectionOf(page.body, reference.fragment) : undefined;
    return page?.body.slice(section?.start, section?.end) ?? "";
  });

  function allow(event: MouseEvent) {
    // The image may be inside a link.
    event.preventDefault();
    allowed = true;
  }
</script>

{#if src.startsWith("data:image/") || (host && !reference && (allowed || vault.preferences.remoteImages.value))}
  <img src={address} {alt} {width} referrerpolicy="no-referrer" />
{:else if host && !reference}
  <button class="chip" title={address} onclick={allow}>
    <Icon of={ImageOff} size={14} /> Load {alt ? `“${alt}”` : "image"} from {host}
  </button>
{:else if page?.attachment}
  <Media path={page.path} attachment={page.attachment} {alt} {width} />
{:else if page && reference}
  {const title = $derived(titleOf(page))}
  <span class="embed">
    <a href={linkUrl(vault.id, page.path, reference)}>{title}</a>
    {@render embedded?.({ path: page.path, body, title })}
  </span>
{:else if found.value}
  <span class="chip"><Icon of={ImageOff} size={14} /> Missing: {reference?.target || alt}</span>
{/if}

<style>
  .embed:has(:global(.slice)) > a {
    display: block;
    margin-bottom: 0.4em;
    font-weight: 600;
    text-decoration: none;
  }
</style>
