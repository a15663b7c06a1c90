<script lang="ts">
  import { messageOf } from '../../core/failure.ts';
  import { capture } from '../../workspace/fixtures.ts';
  import { readText } from '../host/read-file.ts';
  import Notice from '../parts/Notice.svelte';
  import type { Playground } from '../state/playground.svelte.ts';
  import { Operation } from '../state/operation.svelte.ts';

  let { playground, onSaved }: { playground: Playground; onSaved: (path: string) => void } = $props();
  const saving = new Operation<{ path: string; note?: string }>();
  let name = $state('samples');
  let given = $state('');
  let match = $state('');
  let source = $state('pasted');
  let needsMatch = $state(false);

  async function read(file: File | undefined) {
    if (!file) return;
    try {
      [given, source, name] = [await readText(file), file.name, file.name.replace(/\.\w+$/, '')];
    } catch (error) {
      saving.error = messageOf(error);
    }
  }

  const isAddress = $derived(/^https?:\/\/\S+$/i.test(given.trim()));

  async function save(event: Event) {
    event.preventDefault();
    const saved = await saving.start(async (signal) =>
      isAddress
        ? { path: await capture(playground.workspace, name, given, signal) }
        : await playground.call('save_fixture', {
            name,
            samples: given,
            source,
            match: match.trim() || undefined,
          }),
    );
    needsMatch = !saved && Boolean(match || saving.error?.includes('(match)'));
    if (!saved) return;
    [given, match, source] = ['', '', 'pasted'];
    onSaved(saved.path);
  }
</script>

<form class="stack" onsubmit={save}>
  <textarea
    required
    rows="3"
    aria-label="Samples"
    placeholder="Paste or drop JSON, JSON Lines or a HAR, or paste a URL to capture"
    spellcheck="false"
    bind:value={given}
    ondragover={(event) => event.preventDefault()}
    ondrop={(event) => (event.preventDefault(), read(event.dataTransfer?.files[0]))}></textarea>
  <input
    type="file"
    aria-label="A file of samples"
    onchange={(event) => read(event.currentTarget.files?.[0])}
  />
  <div class="row fields">
    <label>Fixture name <input required bind:value={name} /></label>
    {#if needsMatch}<label>Part of the address <input bind:value={match} /></label>{/if}
    <button disabled={saving.busy}>{isAddress ? 'Capture' : 'Save fixture'}</button>
  </div>
  <Notice text={saving.error} />
  <Notice tone="warning" text={saving.value?.note} />
</form>
