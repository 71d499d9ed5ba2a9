<!-- @component A body, rendered and made safe. `path` is the page that its links start from. -->
<script lang="ts">
  import { getAllContexts, untrack } from "svelte";
  import type { Source } from "../markdown/footnotes.ts";
  import { render } from "../markdown/html.ts";
  import { withTask } from "../markdown/tasks.ts";
  import { attempt } from "../ui/toasts.svelte.ts";
  import { useVault } from "../vault/open-vault.svelte.ts";
  import { dress } from "./dress.ts";
  import { Enricher } from "./enrich.ts";
  import Self from "./Markdown.svelte";
  import type { BodyEdit } from "./page-actions.ts";
  import { paint, sourceOf } from "./paint.ts";

  interface Props {
    path: string;
    body: string;
    title?: string;
    /** The entries of the page's `sources`, as one JSON list. */
    sources?: string;
    /** It is inside another page or a preview: it takes no anchors, and embeds no pages itself. */
    nested?: boolean;
    /** Lets tasks be ticked. */
    ontick?: (edit: BodyEdit) => Promise<void>;
  }

  const { path, body, title, sources = "[]", nested = false, ontick }: Props = $props();
  const vault = useVault();
  const context = getAllContexts();
  const enricher = new Enricher({
    vault,
    path: () => path,
    context,
    embedded: untrack(() => nested) ? undefined : embedded,
  });

  $effect(() => () => enricher.close());

  function show(container: HTMLElement) {
    const setting = { vault: vault.id, path, nested, tickable: ontick !== undefined };
    return paint(container, render(body, { title, sources: JSON.parse(sources) as Source[] }), {
      setting: JSON.stringify(setting),
      onadd(slice) {
        dress(slice, setting);
        enricher.add(slice);
      },
      onremove: (slice) => enricher.remove(slice),
    });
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
        await ontick?.((text) => withTask(text, source, index, checked));
      } catch (error) {
        box.checked = !checked;
        throw error;
      }
    });
  }
</script>

{#snippet embedded(page: Pick<Props, "path" | "body" | "title">)}<Self {...page} nested />{/snippet}

<div class="prose" {@attach show} onchange={tick}></div>
