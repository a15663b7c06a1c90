<script lang="ts">
  import { untrack } from 'svelte';
  import { Failure, onScreen } from '../../../core/failure.ts';
  import { LIMITS } from '../../../core/limits.ts';
  import { readReplies, type Wanted } from '../../../verify/contracts/replies.ts';
  import { fixturesIn } from '../../../workspace/fixtures.ts';
  import { readText } from '../../host/read-file.ts';
  import Notice from '../../parts/Notice.svelte';
  import type { Playground } from '../../state/playground.svelte.ts';
  import { createSurroundingsActions } from '../../state/surroundings-actions.ts';

  interface Props {
    playground: Playground;
    request?: Wanted;
    onAdded?(notice: string): void;
  }
  let { playground, request, onAdded }: Props = $props();
  const { drafts } = $derived(playground);
  const fixtures = $derived(fixturesIn(playground.setting));
  let method = $state(untrack(() => request?.method ?? 'GET'));
  let url = $state(untrack(() => request?.url.replace(/[?#].*/s, '') ?? ''));
  let status = $state<number | null>(null);
  let fixture = $state('');
  /** A HAR can be too large for a text field, so a file stays beside it. */
  let file = $state.raw<File>();
  let outcome = $state<{ error?: string; done?: string; caution?: string }>({});

  async function chosenText() {
    if (fixture) return playground.setting.files[fixture] ?? '';
    if (file && file.size > LIMITS.sessionBytes)
      throw new Failure('LIMIT_EXCEEDED', `${file.name} is too large.`);
    const text = file ? await readText(file) : drafts.reply;
    if (!text.trim() && !status)
      throw new Failure(
        'INVALID_INPUT',
        'Paste the reply or choose a file. For a reply with no body, give its status.',
      );
    return text;
  }

  async function add() {
    const wanted = url.trim() ? { method, url, status: status ?? undefined } : undefined;
    const { routes, note } = readReplies(await chosenText(), wanted);
    const { isRedacted, isInTurn } = createSurroundingsActions(playground.workspace).addRoutes(routes);
    if (!fixture && !file) drafts.reply = '';
    [fixture, file] = ['', undefined];
    const cautions = [
      note,
      isRedacted && 'Saving put "[redacted]" in the place of what may be a credential.',
      isInTurn && 'That address had a reply already. They are given in turn, and the last repeats.',
    ];
    const caution = cautions.filter(Boolean).join('\n');
    outcome = { done: `Added ${routes.length === 1 ? 'one reply' : `${routes.length} replies`}.`, caution };
    onAdded?.(caution);
  }

  function submit(event: Event) {
    event.preventDefault();
    add().catch((error: unknown) => (outcome = { error: onScreen(error) }));
  }

  function drop(event: DragEvent) {
    if (!event.dataTransfer?.files[0]) return;
    // The page would take the file for a session.
    event.preventDefault();
    event.stopPropagation();
    [fixture, file] = ['', event.dataTransfer.files[0]];
  }
</script>

<form class="stack" onsubmit={submit} ondragover={(event) => event.preventDefault()} ondrop={drop}>
  <div class="row fields">
    <label class="narrow">Method <input required bind:value={method} /></label>
    <label>Address <input placeholder="Empty for all that a HAR has" bind:value={url} /></label>
    <label class="narrow">
      Status <input type="number" min="200" max="599" placeholder="200" bind:value={status} />
    </label>
  </div>
  {#if file}
    <p class="row">
      <code class="grow clipped">{file.name}</code>
      <button type="button" onclick={() => (file = undefined)}>Paste instead</button>
    </p>
  {:else if !fixture}
    <textarea
      rows={request ? 9 : 4}
      aria-label="Reply"
      placeholder="Paste what the real service sent: JSON, server-sent events, any text, or a HAR"
      spellcheck="false"
      {@attach (field) => void (request && setTimeout(() => field.focus()))}
      bind:value={drafts.reply}></textarea>
    <label>
      Or a file, such as a HAR
      <input type="file" onchange={({ currentTarget }) => (file = currentTarget.files?.[0])} />
    </label>
  {/if}
  {#if fixtures.length && !file}
    <label>
      Or a fixture
      <select bind:value={fixture}>
        <option value="">None</option>
        {#each fixtures as { path, fixture: { byAgent } } (path)}
          <option value={path}>{path}{byAgent ? ' (written by an agent, so not evidence)' : ''}</option>
        {/each}
      </select>
    </label>
  {/if}
  <Notice text={outcome.error} />
  {#if outcome.done}<p class="soft" role="status">{outcome.done}</p>{/if}
  <Notice tone="warning" text={outcome.caution} />
  <div class="row">
    <p class="soft grow">
      A verdict is only as good as its replies, so use ones that the service really sent.
    </p>
    <button class="primary">{request ? 'Add and verify' : 'Add'}</button>
  </div>
</form>

<style>
  .narrow {
    flex: 0 0 80px;
  }
  textarea {
    font: 12.5px/1.5 var(--mono);
  }
</style>
