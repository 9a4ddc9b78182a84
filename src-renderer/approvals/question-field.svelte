<script lang="ts">
  import type { Question } from '../../src-main/contract/approvals.ts';

  interface Props {
    question: Question;
    /** Gets the indexes of the chosen options, and the person's own words. */
    onchange: (answer: (number | string)[]) => void;
  }
  let { question, onchange }: Props = $props();

  const name = $props.id();
  let chosen = $state<number[]>([]);
  let words = $state('');

  function update(nextChosen: number[], nextWords: string): void {
    chosen = nextChosen;
    words = nextWords;
    onchange(words.trim() ? [...chosen, words.trim()] : [...chosen]);
  }

  function choose(index: number, checked: boolean): void {
    if (!question.multiSelect) update([index], '');
    else update(checked ? [...chosen, index] : chosen.filter((each) => each !== index), words);
  }
</script>

<fieldset class="stack">
  <legend>{question.question}</legend>
  {#each question.options as { label, description }, index (index)}
    <label class="row">
      <input
        type={question.multiSelect ? 'checkbox' : 'radio'}
        {name}
        checked={chosen.includes(index)}
        onchange={({ currentTarget }) => choose(index, currentTarget.checked)}
      />
      <span class="grow">{label} <span class="muted">{description}</span></span>
    </label>
  {/each}
  <input
    aria-label="Your own answer to: {question.question}"
    placeholder="Or your own answer"
    value={words}
    oninput={({ currentTarget }) => update(question.multiSelect ? chosen : [], currentTarget.value)}
  />
</fieldset>

<style>
  fieldset {
    gap: var(--space-2);
    min-width: 0;
    margin: 0;
    padding: 0;
    border: 0;
    overflow-wrap: anywhere;
  }
  legend {
    margin-bottom: var(--space-2);
    padding: 0;
    font-weight: 600;
    white-space: pre-wrap;
  }
  .muted {
    margin-left: var(--space-1);
  }
</style>
