<script lang="ts">
  import type { Question } from "./dialogs.svelte.ts";
  import Form from "./Form.svelte";

  const { question, onclose }: { question: Question; onclose: () => void } = $props();
  let answer = $derived(question.field?.value ?? "");
</script>

<Form
  title={question.title}
  action={question.action}
  danger={question.danger}
  run={() => question.run(answer.trim())}
  {onclose}
>
  {#if question.message}<p class="muted">{question.message}</p>{/if}
  {#if question.field}
    <label class="field">
      {question.field.label}
      <input
        class="input"
        required
        autocomplete="off"
        bind:value={answer}
        onfocus={({ currentTarget }) => currentTarget.select()}
      />
    </label>
  {/if}
</Form>
