<script lang="ts">
  import { patienceWith, PROVIDERS, type Provider } from '../../agent/models/settings.ts';
  import { testConnection, type Connection } from '../../agent/models/test-connection.ts';
  import type { Workspace } from '../../workspace/workspace.ts';
  import { whyNoModelInTab } from '../host/in-tab-needs.ts';
  import Notice from '../parts/Notice.svelte';
  import { modelChoice as model } from '../state/model-choice.svelte.ts';
  import { Operation } from '../state/operation.svelte.ts';

  let { workspace, open = $bindable() }: { workspace: Workspace; open: boolean } = $props();
  const { form } = model;
  const preset = $derived(PROVIDERS[form.provider]);
  const testing = new Operation<Connection>();
</script>

<details class="card" bind:open onchange={() => model.save()}>
  <summary class="clipped"><b>{model.title}</b></summary>
  <div class="stack body">
    <label>
      Provider
      <select
        value={form.provider}
        onchange={({ currentTarget }) => (model.choose(currentTarget.value as Provider), testing.reset())}
      >
        {#each Object.entries(PROVIDERS) as [value, { title }] (value)}<option {value}>{title}</option>{/each}
      </select>
    </label>
    <label>
      {form.provider === 'tab' ? 'Address of a GGUF file' : 'Model address'}
      <input
        type="url"
        placeholder={preset.baseURL || 'http://localhost:8000/v1'}
        bind:value={form.baseURL}
      />
    </label>
    {#if form.provider === 'tab'}
      <Notice text={whyNoModelInTab()} />
      <label>
        Or a GGUF file of yours
        <input
          type="file"
          accept=".gguf"
          onchange={({ currentTarget }) => (model.file = currentTarget.files?.[0])}
        />
      </label>
      <p class="soft">
        The default is a download of about 1.1 GB, which the browser keeps. Your task and code stay in this
        tab.
      </p>
    {:else}
      <div class="row fields">
        <label>Model name <input list="models" bind:value={form.name} /></label>
        <label>API key <input type="password" autocomplete="off" bind:value={model.apiKey} /></label>
      </div>
      {#if model.keyHeldFor}
        <Notice
          tone="warning"
          text="This key was entered for {model.keyHeldFor}, so it is not sent to the new address."
        />
        {#if model.origin}<div>
            <button onclick={() => (model.sendKeyHere(), model.save())}>Send it to {model.origin}</button>
          </div>{/if}
      {/if}
      <datalist id="models">
        {#each testing.value?.models ?? [] as name, at (at)}<option value={name}></option>{/each}
      </datalist>
      <div class="row">
        <label class="row grow">
          <input type="checkbox" bind:checked={model.remember} /> Remember the key in this browser
        </label>
        <button
          disabled={testing.busy}
          onclick={() => testing.start(() => testConnection(workspace, model.endpoint))}
        >
          {testing.busy ? 'Testing…' : 'Test connection'}
        </button>
      </div>
      <Notice
        tone={testing.value?.outcome === 'connected' ? 'verified' : 'error'}
        text={testing.value?.message}
      />
    {/if}
    <div class="row fields">
      <label>
        Actions
        <select bind:value={form.style}>
          <option value="">As suits the provider</option>
          <option value="native">Function calling</option>
          <option value="json">JSON in text</option>
          <option value="code">Code blocks</option>
        </select>
      </label>
      <label>
        Strategy
        <select bind:value={form.strategy}>
          <option value="step">Step by step</option>
          <option value="plan">Plan first</option>
        </select>
      </label>
    </div>
    <div class="row fields">
      <label>
        Context <input
          title="How many tokens the model can hold"
          type="number"
          placeholder={String(preset.contextTokens)}
          bind:value={form.contextTokens}
        />
      </label>
      <label>
        Seconds of silence <input
          type="number"
          placeholder={String(patienceWith(form).firstMs / 1000)}
          bind:value={form.maxSilentSeconds}
        />
      </label>
    </div>
    <p class="soft">A task stops at the first of these limits.</p>
    <div class="row fields">
      <label>Turns <input type="number" placeholder="12" bind:value={form.maxTurns} /></label>
      <label>Tokens <input type="number" placeholder="200000" bind:value={form.maxTokens} /></label>
      <label>Minutes <input type="number" placeholder="10" bind:value={form.maxMinutes} /></label>
    </div>
  </div>
</details>

<style>
  .body {
    margin-top: 10px;
  }
</style>
