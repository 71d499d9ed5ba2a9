<!-- @component A body, rendered and made safe. `path` is the page that its links start from. -->
<script lang="ts">
  import { getAllContexts } from "svelte";
  import type { Source } from "../markdown/footnotes.ts";
  import { render } from "../markdown/html.ts";
  import { attempt } from "../ui/toasts.svelte.ts";
  import { useVault } from "../vault/open-vault.svelte.ts";
  import { dress } from "./dress.ts";
  import type { Enricher } from "./enrich.ts";
  import { paint, sourceOf } from "./paint.ts";

  interface Props {
    path: string;
    body: string;
    title?: string;
    /** The entries of the page's `sources`, as one JSON list. */
    sources?: string;
    /** It is inside another page or a preview: it takes no anchors, and embeds no pages itself. */
    nested?: boolean;
    /** Lets tasks be ticked. `edit` gives the body with that tick, or undefined if the task is no longer there. */
    ontick?: (edit: (body: string) => string | undefined) => Promise<void>;
  }

  const { path, body, title, sources = "[]", nested = false, ontick }: Props = $props();
  const vault = useVault();
  const context = getAllContexts();
  let enricher: Enricher | undefined;

  function show(container: HTMLElement) {
    const setting = { vault: vault.id, path, nested, tickable: ontick !== undefined };
    return paint(container, render(body, { title, sources: JSON.parse(sources) as Source[] }), {
      setting: JSON.stringify(setting),
      onadd(slice) {
        dress(slice, setting);
        enricher?.add(slice);
      },
      onremove: (slice) => enricher?.remove(slice),
    });
  }

  function enrich(container: HTMLElement) {
    if (!vault.painted) return;
    const started = import("./enrich.ts").then(({ Enricher }) => {
      enricher = new Enricher({ vault, path: () => path, nested, context });
      for (const slice of container.children) enricher.add(slice);
    });
    return () => void started.then(() => enricher?.close());
  }

  async function tick({ target: box }: Event) {
    if (!(box instanceof HTMLInputElement)) return;
    const slice = box.closest(".slice");
    const source = slice && sourceOf(slice);
    if (!source) return;
    const index = [...slice.querySelectorAll<HTMLInputElement>("input:enabled")].indexOf(box);
    const { checked } = box;
    await attempt(async () => {
      try {
        const { withTask } = await import("../markdown/tasks.ts");
        await ontick?.((text) => withTask(text, source, index, checked));
      } catch (error) {
        box.checked = !checked;
        throw error;
      }
    });
  }
</script>

<div class="prose" {@attach show} {@attach enrich} onchange={tick}></div>
