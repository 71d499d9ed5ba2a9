<!-- @component The links of the whole vault, or those around one page. It is a still: commits do not shake it. -->
<script lang="ts">
  import { Waypoints } from "lucide";
  import { messageOf } from "../../core/errors.ts";
  import { navigate, router, setQuery } from "../shell/router.svelte.ts";
  import { pageUrl, screenUrl } from "../shell/routes.ts";
  import Screen from "../shell/Screen.svelte";
  import Empty from "../ui/Empty.svelte";
  import { counted, grouped } from "../ui/wording.ts";
  import { useVault } from "../vault/open-vault.svelte.ts";
  import Canvas from "./Canvas.svelte";

  const vault = useVault();
  const [MOST_IN_WHOLE, MOST_AROUND, MOST_LISTED] = [6000, 300, 30];
  const around = $derived(router.query("around"));
  const depth = $derived(router.query("depth") === "2" ? 2 : 1);
  const graph = $derived(
    vault.api.overview.graph({ around, depth, limit: around ? MOST_AROUND : MOST_IN_WHOLE }),
  );
</script>

<Screen title={around ? "Graph around a page" : "Graph"} wide>
  {#snippet actions()}
    {#if around}
      <button
        class="button"
        aria-pressed={depth === 2}
        onclick={() => setQuery({ depth: depth === 2 ? undefined : "2" })}
      >
        Two links away
      </button>
      <a class="button" href={screenUrl(vault.id, "graph")}>Whole vault</a>
    {/if}
  {/snippet}
  {#await graph}
    <p class="muted">Reading the links…</p>
  {:then { total, nodes, edges }}
    {#if nodes.length === 0}
      <Empty icon={Waypoints} title="No pages to draw" />
    {:else}
      <div class="stack">
        {#key edges}
          <Canvas
            data={{ nodes, edges }}
            centred={around !== undefined}
            onopen={(node: number) => navigate(pageUrl(vault.id, nodes[node]?.path))}
          />
        {/key}
        <h2 class="caption">
          {total > nodes.length ? `The ${grouped(nodes.length)} most linked of ` : ""}{counted(
            total,
            "page",
          )},
          {counted(edges.length / 2, "link")}
        </h2>
        <nav class="row wrap" aria-label="The most linked pages">
          {#each nodes.slice(0, MOST_LISTED) as { path, title } (path)}
            <a class="chip" href={pageUrl(vault.id, path)}>{title}</a>
          {/each}
        </nav>
      </div>
    {/if}
  {:catch error}
    <p class="notice bad" role="alert">{messageOf(error)}</p>
  {/await}
</Screen>
