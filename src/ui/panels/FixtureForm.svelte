<script lang="ts">
  import { messageOf } from '../../core/failure.ts';
  import { readSamplesToSave } from '../../verify/contracts/samples.ts';
  import { capture, fixtureOf, fixturePath, writeFixture } from '../../workspace/fixtures.ts';
  import { readText } from '../host/read-file.ts';
  import Notice from '../parts/Notice.svelte';
  import { Operation } from '../state/operation.svelte.ts';
  import type { Playground } from '../state/playground.svelte.ts';
  import type { SampleDraft } from '../state/sample-draft.svelte.ts';

  let {
    playground,
    draft,
    onSaved,
  }: { playground: Playground; draft: SampleDraft; onSaved: (path: string) => void } = $props();
  const saving = new Operation<{ done: string; caution: string }>();
  let name = $state('samples');

  async function read(file: File | undefined) {
    if (!file) return;
    try {
      [draft.text, draft.source, name] = [await readText(file), file.name, file.name.replace(/\.\w+$/, '')];
    } catch (error) {
      saving.error = messageOf(error);
    }
  }

  async function save(signal: AbortSignal) {
    const { workspace, files } = playground;
    const { text, source } = draft;
    const pasted = draft.isAddress ? undefined : readSamplesToSave(text, draft.input.match);
    const fixture = pasted
      ? fixtureOf(workspace, { source, ...pasted })
      : await capture(workspace, text, signal);
    const wanted = fixturePath(name);
    const { path, redacted } = writeFixture(workspace, files.freeName(wanted), fixture);
    if (draft.text === text) draft.clear();
    onSaved(path);
    const redaction =
      redacted.length > 0 &&
      `Saving replaced the text of ${redacted.join(', ')} with "[redacted]", because such a field may hold a credential.`;
    return {
      done: path === wanted ? `Saved as ${path}.` : `Saved as ${path}, because ${wanted} is there already.`,
      caution: [redaction, pasted?.note].filter(Boolean).join('\n'),
    };
  }
</script>

<form class="stack" onsubmit={(event) => (event.preventDefault(), saving.start(save))}>
  <textarea
    required
    rows="3"
    aria-label="Samples"
    placeholder="Paste or drop JSON, JSON Lines or a HAR, or paste a URL to capture"
    spellcheck="false"
    bind:value={draft.text}
    ondragover={(event) => event.preventDefault()}
    ondrop={(event) => (event.preventDefault(), read(event.dataTransfer?.files[0]))}></textarea>
  <input
    type="file"
    aria-label="A file of samples"
    onchange={(event) => read(event.currentTarget.files?.[0])}
  />
  <div class="row fields">
    <label>Fixture name <input required bind:value={name} /></label>
    {#if draft.looksLikeHar}<label>Part of the address <input bind:value={draft.match} /></label>{/if}
    <button disabled={saving.busy}>
      {saving.busy ? 'Capturing…' : draft.isAddress ? 'Capture' : 'Save fixture'}
    </button>
  </div>
  <Notice text={saving.error} />
  {#if saving.value && !draft.text}
    <p class="soft" role="status">{saving.value.done}</p>
    <Notice tone="warning" text={saving.value.caution} />
  {/if}
</form>
