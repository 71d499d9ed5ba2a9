<!-- @component Edits the body of the page that it was mounted with. There is nothing to save by hand. -->
<script lang="ts">
  import { EditorView } from "@codemirror/view";
  import { untrack } from "svelte";
  import { emitFile } from "../../core/okf/file.ts";
  import { fileNameOf } from "../../core/okf/paths.ts";
  import type { Page } from "../../core/vault/page.ts";
  import { screenUrl } from "../shell/routes.ts";
  import { download } from "../ui/download.ts";
  import { attempt, toast } from "../ui/toasts.svelte.ts";
  import { useVault } from "../vault/open-vault.svelte.ts";
  import { attachTo, Images } from "./attachments.ts";
  import { openEditor } from "./editor.ts";
  import { openJournal } from "./journal.ts";
  import { offsetOf, type Place } from "./place.ts";
  import type { Session, SessionState } from "./session.ts";
  import Toolbar from "./Toolbar.svelte";

  const { page, place, onclose }: { page: Page; place?: Place; onclose: () => void } = $props();
  const vault = useVault();
  const { api } = vault;

  let editor = $state.raw<{ session: Session; view: EditorView }>();
  let standing = $state.raw<SessionState>({ saved: true, apart: false });

  const downloadText = (shown: Page, session: Session) =>
    download(fileNameOf(shown.path), new Blob([emitFile({ ...shown, body: session.body })]));

  async function attach(file: File) {
    let link: string | undefined;
    await attempt(async () => (link = await attachTo(api, page.path, file)));
    return link;
  }

  async function suggest(typed: string) {
    if (typed) return api.catalog.suggest(typed);
    const recent = new Set((await api.pages.recent({ limit: 200 })).map((event) => event.page));
    return api.catalog.summariesOf([...recent].filter((id) => id !== page.id).slice(0, 10));
  }

  function mount(host: HTMLElement) {
    const [opened, images] = [page, new Images(api)];
    const { session, view } = (editor = openEditor(host, opened, {
      bodies: {
        get: (id) => api.pages.get(id),
        includes: (id, tips, revisions) => api.pages.includes(id, tips, revisions),
        patchBody: (shown, patch) => api.edit.patchBody(shown, patch),
      },
      journal: openJournal(vault.id),
      from: () => page.path,
      imageUrl: (href) => images.urlOf(page.path, href),
      report: (next) => (standing = next),
      done: () => onclose(),
      suggest,
      attach,
    }));
    if (place) {
      const anchor = offsetOf(view.state.doc.toString(), place);
      view.dispatch({ selection: { anchor }, effects: EditorView.scrollIntoView(anchor, { y: "start" }) });
    }
    view.focus();
    return () => {
      view.destroy();
      images.release();
      void session.close().then((saved) => {
        if (saved) return;
        const action = { title: "Download it", run: () => downloadText(opened, session) };
        toast(`Your edit of ${opened.path} is not saved.`, { problem: true, action });
      });
    };
  }

  const outlook = $derived([...page.tips, ...page.conflicts.map(({ tip }) => tip)].join());
  $effect(() => {
    void outlook;
    void editor?.session.refresh();
  });
</script>

<svelte:document onvisibilitychange={() => editor?.session.save()} />
<svelte:window
  onbeforeunload={(event: Event) => {
    if (standing.failure) event.preventDefault();
  }}
/>

<div class="bars">
  {#if editor}<Toolbar
      view={editor.view}
      {page}
      {attach}
      saved={standing.saved}
      failed={Boolean(standing.failure)}
    />{/if}
  {#if standing.failure}
    <div class="notice bad row wrap" role="alert">
      <span class="grow">Not saved. {standing.failure}</span>
      <button class="button" onclick={() => editor && downloadText(page, editor.session)}>
        Download your text
      </button>
    </div>
  {:else if standing.apart}
    <p class="notice warn" role="alert">
      Somebody changed the same words. Your text is saved beside theirs:
      <a href={screenUrl(vault.id, "inbox")}>choose in the inbox</a>.
    </p>
  {/if}
</div>
<div class="text" {@attach (host: HTMLElement) => untrack(() => mount(host))}></div>

<style>
  .bars {
    position: sticky;
    top: var(--bar);
    z-index: 2;
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 0.5rem;
    margin-bottom: 1rem;
    background: var(--page);
  }

  .text {
    font-size: 1rem;
    line-height: 1.65;
  }
</style>
