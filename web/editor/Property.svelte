<script lang="ts">
  import { X } from "lucide";
  import { messageOf } from "../../core/errors.ts";
  import type { Content } from "../../core/okf/content.ts";
  import { removeField, setField } from "../../core/okf/fields.ts";
  import { fieldTexts } from "../../core/okf/values.ts";
  import type { Page } from "../../core/vault/page.ts";
  import Icon from "../ui/Icon.svelte";
  import IconButton from "../ui/IconButton.svelte";
  import { itemsIn, propertyOf, withItems, withText, withYaml } from "./properties.ts";

  type Edit = (content: Content) => Content;

  const { page, key, save }: { page: Page; key: string; save: (shown: Page, edit: Edit) => Promise<Page> } =
    $props();
  const id = $props.id();
  /** The page as it was when typing began: others' changes neither replace the typing nor count as seen. */
  let held = $state.raw<Page>();
  let problem = $state<string>();
  let typed: Edit | undefined;
  let saving: Promise<Page> | undefined;

  const shown = $derived(held ?? page);
  const property = $derived(
    propertyOf(shown.fields.find((field) => field.key === key) ?? { key, source: "" }),
  );

  function note(edit: Edit) {
    held ??= page;
    typed = edit;
  }

  function saveTyped() {
    if (typed) void change(typed);
    typed = undefined;
  }

  // A control that is taken away while it has the focus reports no change.
  $effect(() => saveTyped);

  /** A change that follows another closely builds on it. */
  async function change(edit: Edit) {
    const run = (saving = Promise.resolve(saving ?? shown).then((base) => save(base, edit)));
    try {
      await run;
      [held, problem] = [undefined, undefined];
    } catch (error) {
      problem = messageOf(error);
    }
    if (saving === run) saving = undefined;
  }

  const changeItems = (edit: (items: string[]) => string[]) =>
    change((content) => withItems(content, key, edit(fieldTexts(content, key))));

  function addItems({ currentTarget: input }: { currentTarget: HTMLInputElement }) {
    const added = itemsIn(input.value);
    input.value = "";
    void changeItems((items) => [...items, ...added]);
  }
</script>

<svelte:window
  onbeforeunload={(event: Event) => {
    // Unlike the text, a value is in no journal: the question gives its save the time that it needs.
    if (typed ?? saving) event.preventDefault();
    saveTyped();
  }}
/>
<svelte:document onvisibilitychange={saveTyped} />

<div class="property">
  <label class="muted truncate" for={id}>{key || "Frontmatter"}</label>
  {#if property.control === "list"}
    <div class="row wrap items">
      {#each property.items as item (item)}
        <button
          class="chip"
          aria-label="Remove {item}"
          onclick={() => changeItems((items) => items.filter((each) => each !== item))}
        >
          {item}<Icon of={X} size={12} />
        </button>
      {/each}
      <input
        {id}
        class="input"
        placeholder="Add"
        autocomplete="off"
        autocapitalize="none"
        onchange={addItems}
      />
    </div>
  {:else if property.control === "switch"}
    <div class="row items">
      <input
        {id}
        type="checkbox"
        checked={property.on}
        onchange={({ currentTarget: { checked } }) => change((content) => setField(content, key, checked))}
      />
    </div>
  {:else if property.control === "text"}
    <input
      {id}
      class="input"
      autocomplete="off"
      value={property.text}
      onchange={saveTyped}
      onblur={saveTyped}
      oninput={({ currentTarget: { value } }) => note((content) => withText(content, key, value))}
    />
  {:else}
    <textarea
      {id}
      class="input"
      spellcheck="false"
      rows={Math.min(property.text.split("\n").length, 12)}
      value={property.text}
      onchange={saveTyped}
      onblur={saveTyped}
      oninput={({ currentTarget: { value } }) => note((content) => withYaml(content, key, value))}></textarea>
  {/if}
  {#if key}<IconButton
      icon={X}
      label="Remove the property {key}"
      onclick={() => change((content) => removeField(content, key))}
    />{/if}
  {#if problem}<p class="notice bad" role="alert">{problem}</p>{/if}
</div>

<style>
  .property {
    display: grid;
    grid-template-columns: min(8rem, 26%) minmax(0, 1fr) auto;
    gap: 0.25rem;
    align-items: start;
    margin: 0.125rem 0;
  }

  label {
    line-height: var(--control);
  }

  .input:not(:hover, :focus) {
    border-color: transparent;
    text-overflow: ellipsis;
  }

  .items {
    gap: 0.25rem;
    min-height: var(--control);
    padding-left: 0.5rem;
  }

  .items .input {
    flex: 1 4rem;
    width: 0;
  }

  textarea {
    padding-block: 0.4rem;
    font: var(--small) / 1.5 var(--mono);
    resize: none;
    field-sizing: content;
    max-height: 20rem;
  }

  p {
    grid-column: 2 / -1;
  }

  @media (hover: hover) {
    .property:not(:hover, :focus-within) > :global(.icon) {
      opacity: 0;
    }
  }
</style>
