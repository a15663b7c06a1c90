<script lang="ts">
  import { untrack } from 'svelte';
  import { changesIn } from '../../agent/changes.ts';
  import { asJsonLines, asOtlp } from '../../agent/trace.ts';
  import { download } from '../host/download.ts';
  import Notice from '../parts/Notice.svelte';
  import { modelChoice as model } from '../state/model-choice.svelte.ts';
  import type { Playground } from '../state/playground.svelte.ts';
  import { follow } from './follow.ts';
  import ModelForm from './ModelForm.svelte';
  import OutsideCalls from './OutsideCalls.svelte';
  import Step from './Step.svelte';
  import TaskFigures from './TaskFigures.svelte';
  import Underway from './Underway.svelte';

  const SHOWN_STEPS = 100;

  let { playground }: { playground: Playground } = $props();
  const { conversation } = $derived(playground);
  const tasks = $derived(conversation.tasks);
  const stored = untrack(() => new Set(conversation.events));
  let choosing = $state(!model.name && !stored.size);
  let showsAll = $state(false);
  let debug = $state(false);
  let text = $state('');
  let composer: HTMLElement;

  async function start(task?: string) {
    choosing = !model.name || Boolean(model.keyHeldFor);
    if (!model.name) return (conversation.error = 'Choose a model first.');
    model.save();
    if (task) text = '';
    if (!(await conversation.start(task, model.options)) && task) [text, choosing] = [task, true];
  }

  function submit(event: Event) {
    event.preventDefault();
    if (text.trim() && !conversation.busy) void start(text);
  }

  $effect(() => {
    if (conversation.outsideCalls.length === 1) choosing = false;
  });

  /** What was stored is read from its top. Only what happens on this page is followed. */
  const isLive = () =>
    conversation.busy ||
    Boolean(conversation.prompt ?? conversation.shownCount) ||
    conversation.outsideCalls.length > 0 ||
    (tasks.length > 0 && !stored.has(conversation.events.at(-1)!));
</script>

<ModelForm workspace={playground.workspace} bind:open={choosing} />

<div class="stack wide transcript" {@attach (element) => follow(element, () => composer, isLive)}>
  {#each tasks as { task, events }, at (at)}
    {const changes = $derived(changesIn(events))}
    <p class="task">{task.text}</p>
    {const hidden = $derived(showsAll ? 0 : Math.max(0, events.length - SHOWN_STEPS))}
    {#if hidden}<button onclick={() => (showsAll = true)}>Show {hidden} earlier steps</button>{/if}
    {#each events.slice(hidden) as event, place (place + hidden)}
      <Step {event} {events} recorded={stored.has(event)} onOpen={(code) => playground.show(code)} />
    {/each}
    <TaskFigures {events} />
    {#if changes.length && !conversation.busy}
      <div class="row">
        <span class="soft grow">Changed {changes.map(({ name }) => name).join(', ')}.</span>
        <button onclick={() => playground.undo(events)}>Undo</button>
      </div>
    {/if}
  {/each}
  <OutsideCalls {conversation} />
  {#if conversation.busy || conversation.prompt}<Underway {conversation} />{/if}
  <Notice text={conversation.error} />
</div>

<form class="stack" onsubmit={submit} bind:this={composer}>
  <textarea
    required
    rows="2"
    aria-label="Task"
    placeholder={tasks.length ? 'Ask a follow-up' : 'Turn a schema into JSON Schema with the version I have'}
    bind:value={text}
    onkeydown={(event) => event.key === 'Enter' && !event.shiftKey && !event.isComposing && submit(event)}
  ></textarea>
  <div class="row wrap">
    {#if conversation.busy}
      <button type="button" onclick={() => conversation.stop()}>Stop</button>
    {:else}
      <button class="primary">Ask</button>
    {/if}
    {#if conversation.canResume}<button type="button" onclick={() => start()}>Resume</button>{/if}
    <span class="grow"></span>
    {#if tasks.length && !conversation.busy}
      <button
        type="button"
        class="link"
        onclick={() => download('trace.jsonl', asJsonLines(model.withoutKey(conversation.events)))}
      >
        JSON Lines
      </button>
      <button
        type="button"
        class="link"
        onclick={() =>
          download('trace.otlp.json', JSON.stringify(asOtlp(model.withoutKey(conversation.events))))}
      >
        OTLP
      </button>
      <button
        type="button"
        class="link"
        onclick={() => confirm('Delete this conversation?') && conversation.clear()}
      >
        Clear
      </button>
    {/if}
    <label class="row"><input type="checkbox" bind:checked={debug} /> Debug</label>
  </div>
</form>

{#each debug ? conversation.requests : [] as { url, headers, body }, at (at)}
  <details class="card">
    <summary><code>POST {url}</code></summary>
    <pre>{JSON.stringify({ headers, body: JSON.parse(body) }, null, 2)}</pre>
  </details>
{/each}

<style>
  .transcript:not(:has(*)) {
    display: none;
  }
  .task {
    align-self: end;
    max-width: 90%;
    padding: 8px 12px;
    border-radius: 10px;
    white-space: pre-wrap;
    background: color-mix(in srgb, var(--blue) 12%, transparent);
  }
</style>
