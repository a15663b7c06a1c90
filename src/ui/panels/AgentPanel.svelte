<script lang="ts">
  import type { AgentEvent, AskResult } from '../../agent/events.ts';
  import { readPastedCode } from '../../workspace/pasted-code.ts';
  import { ask } from '../host/api.ts';
  import { loadSettings, saveSettings } from '../host/settings.ts';
  import FindingCard from '../parts/FindingCard.svelte';
  import Notice from '../parts/Notice.svelte';
  import VerdictBanner from '../parts/VerdictBanner.svelte';
  import type { Playground } from '../state/playground.svelte.ts';
  import { Task } from '../state/task.svelte.ts';

  let { playground }: { playground: Playground } = $props();
  const { modelAddress, modelName } = loadSettings();
  const model = $state({ baseURL: modelAddress, name: modelName, apiKey: '' });
  const asking = new Task<AskResult>();
  let task = $state('');
  let events = $state.raw<AgentEvent[]>([]);

  function submit(event: Event) {
    event.preventDefault();
    saveSettings({ modelAddress: model.baseURL, modelName: model.name });
    events = [];
    asking.reset();
    void asking.start((signal) => {
      const onEvent = (next: AgentEvent) => signal.aborted || (events = [...events, next]);
      return ask(playground.workspace, task, { model: { ...model }, signal, onEvent });
    });
  }

  const open = (answer: string) => playground.show(`${readPastedCode(answer).blocks.join('\n\n').trim()}\n`);
</script>

<form class="stack" onsubmit={submit}>
  <label>
    Model address <input
      required
      type="url"
      placeholder="http://localhost:11434/v1"
      bind:value={model.baseURL}
    />
  </label>
  <div class="row fields">
    <label>Model name <input required bind:value={model.name} /></label>
    <label>
      API key <input
        type="password"
        autocomplete="off"
        placeholder="Kept in memory only"
        bind:value={model.apiKey}
      />
    </label>
  </div>
  <label>
    Task <textarea
      required
      rows="3"
      placeholder="Turn a schema into JSON Schema with the version I have"
      bind:value={task}></textarea>
  </label>
  <div class="row">
    <button class="primary" disabled={asking.busy}>Ask</button>
    {#if asking.busy}<button type="button" onclick={() => asking.cancel()}>Stop</button>{/if}
    <span class="soft">Any OpenAI-compatible server with function calling.</span>
  </div>
</form>

{#each events as event, at (at)}
  {#if event.type === 'said'}
    <p>{event.text}</p>
  {:else if event.type === 'sent-back'}
    <Notice tone="warning" text="The answer was refuted and sent back: {event.findings[0]?.message}" />
  {:else}
    <details class={['card', { error: !event.observation.ok }]}>
      <summary>
        <code class="toned"><b>{event.tool}</b></code>
        <span class="soft">{event.observation.ok ? '' : `${event.observation.code}, `}{event.ms} ms</span>
      </summary>
      <pre>{JSON.stringify(event.input, null, 2)}</pre>
      <pre class="soft">{JSON.stringify(event.observation, null, 2)}</pre>
    </details>
  {/if}
{/each}

{#if asking.busy}<p class="soft" role="status">Working…</p>{/if}
<Notice text={asking.error ?? asking.value?.message} />
{#if asking.value}
  {const { stopReason, turns, answer, verdict, versions, findings = [] } = $derived(asking.value)}
  <Notice
    tone="warning"
    text={stopReason === 'turn-limit' ? `Stopped at the limit of ${turns} turns.` : undefined}
  />
  {#if verdict}
    <VerdictBanner
      {verdict}
      detail="The code in this answer, with {versions?.join(', ') || 'no packages'}."
    />
  {:else if answer}
    <Notice tone="warning" text="This answer has no code, so nothing in it was verified." />
  {/if}
  {#if answer}<pre class="card well">{answer}</pre>{/if}
  {#each findings as finding, at (at)}<FindingCard {finding} />{/each}
  {#if verdict}<div><button onclick={() => open(answer!)}>Open in the editor</button></div>{/if}
{/if}
