<!-- @component Above the text, or on a phone above the keyboard. It is one stop for Tab, with arrows inside. -->
<script lang="ts">
  import { startCompletion } from "@codemirror/autocomplete";
  import { indentLess, indentMore, undo } from "@codemirror/commands";
  import type { EditorView } from "@codemirror/view";
  import {
    Bold,
    Brackets,
    Code,
    Heading,
    type IconNode,
    Image,
    IndentDecrease,
    IndentIncrease,
    Italic,
    LayoutTemplate,
    Link,
    List,
    ListChecks,
    ListOrdered,
    Quote,
    Undo2,
  } from "lucide";
  import type { Page } from "../../core/vault/page.ts";
  import { keyLabel } from "../shell/keys.ts";
  import { openDialog } from "../ui/dialogs.svelte.ts";
  import IconButton from "../ui/IconButton.svelte";
  import { attempt } from "../ui/toasts.svelte.ts";
  import { useVault } from "../vault/open-vault.svelte.ts";
  import { type Attach, insertFiles } from "./files.ts";
  import { formats } from "./format.ts";

  interface Props {
    view: EditorView;
    page: Page;
    attach: Attach;
    saved: boolean;
    failed: boolean;
  }

  const { view, page, attach, saved, failed }: Props = $props();
  const vault = useVault();
  let picker: HTMLInputElement;
  let current = $state(0);
  /** How much of the window the on-screen keyboard covers. */
  let covered = $state(0);

  function linkPage() {
    view.dispatch(view.state.replaceSelection("[["));
    startCompletion(view);
  }

  async function insertTemplate(path: string) {
    const text = await vault.api.templates.applyTemplate(path, page.id);
    view.dispatch(view.state.replaceSelection(text.replace(/\r\n?/g, "\n")), { userEvent: "input" });
    setTimeout(() => view.focus());
  }

  const chooseTemplate = () => openDialog(import("./Templates.svelte"), { choose: insertTemplate });

  const tools: [IconNode, { label: string; key?: string; run: (view: EditorView) => unknown }][] = [
    [Heading, formats.heading],
    [Bold, formats.bold],
    [Italic, formats.italic],
    [Code, formats.code],
    [Brackets, { label: "Link a page", run: linkPage }],
    [Link, formats.link],
    [List, formats.bullets],
    [ListOrdered, formats.numbers],
    [ListChecks, formats.tasks],
    [Quote, formats.quote],
    [IndentDecrease, { label: "Outdent", key: "Mod-[", run: indentLess }],
    [IndentIncrease, { label: "Indent", key: "Mod-]", run: indentMore }],
    [Image, { label: "Attach an image or file", run: () => picker.click() }],
    [LayoutTemplate, { label: "Insert a template", run: chooseTemplate }],
    [Undo2, { label: "Undo", key: "Mod-z", run: undo }],
  ];

  function onkeydown(event: KeyboardEvent & { currentTarget: HTMLElement }) {
    const to = { ArrowRight: current + 1, ArrowLeft: current - 1, Home: 0, End: -1 }[event.key];
    if (to === undefined) return;
    event.preventDefault();
    current = (to + tools.length) % tools.length;
    event.currentTarget.querySelectorAll("button")[current]?.focus();
  }

  $effect(() => {
    const viewport = visualViewport;
    if (!viewport) return;
    const listening = new AbortController();
    const measure = () => (covered = Math.max(0, innerHeight - viewport.height - viewport.offsetTop));
    for (const type of ["resize", "scroll"]) viewport.addEventListener(type, measure, listening);
    return () => listening.abort();
  });
</script>

<div class="bar row" style:--covered="{covered}px">
  <div class="tools grow" role="toolbar" aria-label="Formatting" tabindex="-1" {onkeydown}>
    {#each tools as [icon, { label, key, run }], index (label)}
      <IconButton
        {icon}
        {label}
        title={key ? `${label} (${keyLabel(key)})` : label}
        tabindex={index === current ? 0 : -1}
        onmousedown={(event: Event) => event.preventDefault()}
        onclick={() => {
          view.focus();
          void attempt(() => run(view));
        }}
      />
    {/each}
  </div>
  <span class="state muted small">{failed ? "" : saved ? "Saved" : "Saving…"}</span>
  <input
    bind:this={picker}
    type="file"
    multiple
    hidden
    onchange={() => insertFiles(view, [...(picker.files ?? [])], attach).then(() => (picker.value = ""))}
  />
</div>

<style>
  .bar {
    padding: 0.25rem 0;
    border-bottom: 1px solid var(--line);
  }

  .tools {
    display: flex;
    margin-left: -0.4rem;
    overflow-x: auto;
    scrollbar-width: none;
  }

  @media (max-width: 760px) {
    .bar {
      position: fixed;
      inset: auto 0 var(--covered);
      padding: 0.25rem 0 max(0.25rem, env(safe-area-inset-bottom) - var(--covered)) 0.75rem;
      border-top: 1px solid var(--line);
      border-bottom: 0;
      background: var(--panel);
    }

    .state {
      display: none;
    }
  }
</style>
