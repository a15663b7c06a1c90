<script lang="ts">
  import { megabytes } from '../../core/limits.ts';
  import type { Conversation } from '../state/conversation.svelte.ts';

  let { conversation }: { conversation: Conversation } = $props();
  const { prompt, activity } = $derived(conversation);
  let typed = $state('');

  let seconds = $state(0);
  const DOING = {
    thinking: 'The model is thinking…',
    briefing: 'Looking up the API…',
    verifying: 'Verifying the answer…',
    writing: 'Waiting for the model…',
    loading: 'Starting the model…',
  };
  const doing = $derived(
    activity?.doing === 'calling' ? `Calling ${activity.tool}…` : DOING[activity?.doing ?? 'writing'],
  );

  // The count starts again with each sign of life.
  $effect(() => {
    void [activity, prompt];
    const since = Date.now();
    seconds = 0;
    const ticking = setInterval(() => (seconds = Math.round((Date.now() - since) / 1000)), 1000);
    return () => clearInterval(ticking);
  });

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
{:else}
  {const written = $derived(activity?.doing === 'writing' && activity.text)}
  {#if written}<pre class="card soft" aria-label="Being written, not verified">{written}</pre>{/if}
  <p class="soft">
    <span role="status">{written ? 'The model is writing…' : doing}</span>
    {#if seconds > 1}<span role="timer">
        {written ? `Nothing new for ${seconds} s.` : `${seconds} s`}
      </span>{/if}
  </p>
{/if}

<style>
  .prompt {
    border-color: var(--blue);
  }
</style>
