<!-- @component Shows the start of the page behind a link in the text, while the link is pointed at or has the focus. -->
<script lang="ts">
  import { titleOf } from "../../core/okf/facts.ts";
  import { sectionOf } from "../../core/okf/headings.ts";
  import type { Page } from "../../core/vault/page.ts";
  import { slicesOf } from "../markdown/slices.ts";
  import { router } from "../shell/router.svelte.ts";
  import { routeOf } from "../shell/routes.ts";
  import { placeNear } from "../ui/place.ts";
  import { useVault } from "../vault/open-vault.svelte.ts";
  import { referenceOf } from "./dress.ts";
  import { lookUp } from "./look-up.ts";
  import Markdown from "./Markdown.svelte";

  const vault = useVault();
  const DELAY_MS = 400;
  const LENGTH = 700;
  let link = $state<HTMLAnchorElement>();
  let shown = $state.raw<{ page: Page; body: string; anchor: DOMRect }>();

  function point({ target }: Event) {
    const found = target instanceof Element ? target.closest<HTMLAnchorElement>("article a") : null;
    link = found && referenceOf(found) ? found : undefined;
  }

  async function previewOf(target: HTMLAnchorElement) {
    const route = routeOf(target.pathname);
    const page = route.kind === "page" ? await lookUp(vault.api, route.name) : undefined;
    if (!page || page.attachment) return undefined;
    const fragment = referenceOf(target)?.fragment;
    const text = page.body.slice(fragment ? sectionOf(page.body, fragment)?.start : 0);
    const [opening] = slicesOf(text.slice(0, 10 * LENGTH), LENGTH);
    return { page, body: opening?.text ?? "", anchor: target.getBoundingClientRect() };
  }

  $effect(() => {
    const target = link;
    const show = (preview: typeof shown) => link === target && (shown = preview);
    const timer = target && setTimeout(() => void previewOf(target).then(show), DELAY_MS);
    return () => {
      clearTimeout(timer);
      shown = undefined;
    };
  });

  $effect(() => {
    void router.visit;
    link = undefined;
  });
</script>

<svelte:window
  onpointerover={(event: PointerEvent) => event.pointerType === "mouse" && point(event)}
  onfocusin={point}
  onwheel={() => (link = undefined)}
  onkeydown={({ key }) => key === "Escape" && (link = undefined)}
/>

{#if shown}
  {const { page, body, anchor } = $derived(shown)}
  <div role="tooltip" {@attach (element: HTMLElement) => placeNear(element, anchor)}>
    <h2>{titleOf(page)}</h2>
    <div inert><Markdown path={page.path} {body} title={titleOf(page)} nested /></div>
  </div>
{/if}

<style>
  [role="tooltip"] {
    position: fixed;
    z-index: 20;
    width: min(26rem, 100vw - 1rem);
    padding: 1rem 1rem 0.25rem;
    border-radius: var(--radius-large);
    background: var(--raised);
    box-shadow: var(--shadow);
    pointer-events: none;
  }

  [inert] {
    max-height: 12rem;
    margin-top: 0.4rem;
    overflow: hidden;
    mask: linear-gradient(#000 9rem, transparent 12rem);
  }

  [inert] > :global(.prose) {
    font-size: var(--small);
    line-height: 1.55;
  }
</style>
