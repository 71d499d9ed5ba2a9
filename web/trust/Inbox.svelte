<script lang="ts">
  import { Inbox } from "lucide";
  import { titleOf } from "../../core/okf/facts.ts";
  import { pageUrl, screenUrl } from "../shell/routes.ts";
  import Screen from "../shell/Screen.svelte";
  import { ask } from "../ui/dialogs.svelte.ts";
  import Empty from "../ui/Empty.svelte";
  import { attempt } from "../ui/toasts.svelte.ts";
  import { ago, counted } from "../ui/wording.ts";
  import { live } from "../vault/live.svelte.ts";
  import { useVault } from "../vault/open-vault.svelte.ts";
  import { caseOf, type Desk } from "./cases.ts";
  import Diff from "./Diff.svelte";

  const STEP = 20;

  const vault = useVault();
  const desk: Desk = {
    edit: vault.api.edit,
    nameOf: (writer) => vault.nameOf(writer),
    isOwn: (writer) => writer === vault.about?.writer || vault.me?.keys.includes(writer) === true,
    askForPath: ({ id, claim }) =>
      ask({
        title: "Rename the second page",
        field: { label: "Path", value: claim },
        action: "Rename",
        run: (path) => vault.api.edit.move(id, path),
      }),
  };
  const flags = live(() => vault.api.pages.flags());
  const cases = $derived(flags.value?.map((flag) => caseOf(flag, desk)).sort((a, b) => b.at - a.at) ?? []);
  let limit = $state(STEP);

  /** A settled case takes the focus away with it. The keyboard goes on from its place. */
  function passFocus(card: HTMLElement) {
    const heir = card.previousElementSibling ?? card.closest("main");
    return () => {
      if (document.activeElement === document.body && heir instanceof HTMLElement)
        heir.focus({ preventScroll: true });
    };
  }
</script>

<Screen
  title="Inbox"
  summary={cases.length > 0 ? `${counted(cases.length, "thing")} to decide.` : undefined}
  wide
>
  {#if flags.error}<p class="notice bad" role="alert">{flags.error}</p>{/if}
  <div class="cases stack">
    {#each cases.slice(0, limit) as { key, label, page, story, at, sides, choices } (key)}
      <section class="card stack" aria-label="{label}: {page.claim}" tabindex="-1" {@attach passFocus}>
        <div>
          <div class="row">
            <h2 class="truncate">
              <a
                class="plain"
                href={page.deleted
                  ? screenUrl(vault.id, "history", { page: page.id })
                  : pageUrl(vault.id, page.path)}
              >
                {titleOf(page)}
              </a>
            </h2>
            <span class={["chip", label === "Proposal" ? "accent" : "warn"]}>{label}</span>
            <span class="when muted small">{ago(at)}</span>
          </div>
          <p class="muted">{story}</p>
        </div>
        <Diff
          before={sides[0].text}
          after={sides[1].text}
          sides={vault.canWrite ? sides : sides.map(({ title }) => ({ title }))}
        />
        {#if vault.canWrite && choices.length > 0}
          <div class="row wrap">
            {#each choices as { title, run }, index (title)}
              <button
                class={["button", { primary: index === 0 && choices.length > 1 }]}
                onclick={() => attempt(run)}
              >
                {title}
              </button>
            {/each}
          </div>
        {/if}
      </section>
    {/each}
    {#if cases.length > limit}<div>
        <button class="button" onclick={() => (limit += STEP)}>Show more</button>
      </div>{/if}
  </div>
  {#if flags.value?.length === 0}
    <Empty icon={Inbox} title="Nothing to decide">Conflicts, proposals and replaced values wait here.</Empty>
  {/if}
</Screen>

<style>
  .cases {
    max-width: 60rem;
    overflow-wrap: anywhere;
  }

  .chip {
    flex: none;
  }

  .when {
    flex: none;
    margin-left: auto;
  }

  section:focus-visible {
    outline: none;
  }
</style>
