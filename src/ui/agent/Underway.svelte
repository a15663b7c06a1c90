<script lang="ts">
  import { megabytes } from '../../core/limits.ts';
  import type { Conversation } from '../state/conversation.svelte.ts';

  let { conversation }: { conversation: Conversation } = $props();
  const { prompt, activity } = $derived(conversation);
  let typed = $state('');

  function answer(event: Event) {
    event.preventDefault();
    prompt?.answer(typed);
    typed = '';
  }
</script>

{#if prompt}
  <form class="card stack prompt" aria-label={prompt.isApproval ? 'Approval' : 'Question'} onsubmit={answer}>
    <h3>{prompt.isApproval ? 'Touchstone needs your approval' : 'The model asks'}</h3>
    <p role="alert">{prompt.question}</p>
    <div class="row wrap">
      {#each prompt.choices ?? [] as choice, at (at)}
        <button type="button" onclick={() => prompt.answer(choice)}>{choice}</button>
      {/each}
      {#if !prompt.isApproval}
        <input class="grow" required aria-label="Your answer" bind:value={typed} />
        <button class="primary">Answer</button>
      {/if}
    </div>
  </form>
{:else if activity?.doing === 'loading' && activity.loaded < activity.total}
  <label role="status">
    Downloading the model: {megabytes(activity.loaded)} of {megabytes(activity.total)}
    <progress value={activity.loaded} max={activity.total}></progress>
  </label>
{:else if activity?.doing === 'writing' && activity.text}
  <pre class="card soft" aria-label="Being written, not verified">{activity.text}</pre>
{:else}
  <p class="soft" role="status">
    {activity?.doing === 'calling'
      ? `Calling ${activity.tool}…`
      : activity?.doing === 'verifying'
        ? 'Verifying the answer…'
        : 'Waiting for the model…'}
  </p>
{/if}

<style>
  .prompt {
    border-color: var(--blue);
  }
</style>
