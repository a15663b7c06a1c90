<script lang="ts">
  import { describeBoot } from '../runtime/webcontainer/boot.ts';
  import { EXAMPLES, sessionOf } from './examples.ts';
  import SettingsDialog from './panels/SettingsDialog.svelte';
  import { openListOnKey } from './parts/input-guards.ts';
  import Notice from './parts/Notice.svelte';
  import { importFiles } from './sessions/import-files.ts';
  import SessionsDialog from './sessions/SessionsDialog.svelte';
  import ShareDialog from './sessions/ShareDialog.svelte';
  import type { Sessions } from './state/sessions.svelte.ts';
  import Workbench from './Workbench.svelte';

  let { sessions }: { sessions: Sessions } = $props();
  const playground = $derived(sessions.playground!);
  const { choice, policy } = $derived(playground.workspace);
  const bootState = $derived(playground.workspace.services.boot.state);
  const isPython = $derived(playground.language === 'python');
  const inContainer = $derived.by(() => {
    // The workspace's answer changes with these.
    void [$choice, $policy, $bootState];
    return !isPython && playground.workspace.nextRuntime() === 'webcontainer';
  });
  // Python takes seconds to start, which it can do while the user reads or types.
  $effect(() => {
    // A failure to start is told when something is verified.
    if (isPython) Promise.resolve(playground.workspace.services.python.runtime.warmUp?.()).catch(() => {});
  });
  let dialog = $state<'settings' | 'sessions' | 'share'>();
  const onClose = () => (dialog = undefined);

  function loadExample({ currentTarget: select }: { currentTarget: HTMLSelectElement }) {
    const example = EXAMPLES[Number(select.value)];
    select.value = '';
    void sessions.attempt(async () =>
      example ? sessions.open(sessionOf(example)) : (await import('./agent/replay.ts')).replay(sessions),
    );
  }

  function onkeydown(event: KeyboardEvent) {
    if (!(event.ctrlKey || event.metaKey) || event.defaultPrevented) return;
    if (event.key === 'Enter') playground.verify();
    if (event.key !== 's') return;
    event.preventDefault();
    dialog = 'share';
  }

  /** A part of the page that takes files itself has prevented the default. */
  function ondrop(event: DragEvent) {
    const files = [...(event.dataTransfer?.files ?? [])];
    if (event.defaultPrevented || !files.length) return;
    event.preventDefault();
    void sessions.attempt(() => importFiles(sessions, files));
  }
</script>

<svelte:window
  {onkeydown}
  {ondrop}
  ondragover={(event) => event.dataTransfer?.types.includes('Files') && event.preventDefault()}
  onpopstate={() => sessions.followHistory()}
  onbeforeunload={(event) => sessions.isUnsaved && event.preventDefault()}
/>
<svelte:head><title>{playground.name} · Touchstone</title></svelte:head>

<header class="row wrap">
  <img src="icon.svg" alt="" width="24" height="24" />
  <h1>Touchstone</h1>
  <p class="soft grow clipped">
    {playground.name}{sessions.id && !sessions.storageProblem ? ' · saved' : ''}
  </p>
  <nav class="row" aria-label="Session">
    <select aria-label="Examples" value="" onchange={loadExample} onkeydown={openListOnKey}>
      <option value="" disabled>Examples</option>
      {#each EXAMPLES as { title }, at (title)}<option value={at}>{title}</option>{/each}
      <option value="recording">An agent at work (a recording)</option>
    </select>
    <button onclick={() => (dialog = 'sessions')}>Sessions</button>
    <button title="Ctrl+S or ⌘+S" onclick={() => (dialog = 'share')}>Share</button>
    <button title={describeBoot($bootState)} onclick={() => (dialog = 'settings')}>
      Settings <span class="soft runtime">· {inContainer ? 'WebContainers' : 'Sandbox'}</span>
    </button>
  </nav>
  {#if sessions.storageProblem}<div class="line"><Notice text={sessions.storageProblem} /></div>{/if}
  {#if sessions.notice}
    <div class="row line">
      <div class="grow"><Notice tone="warning" text={sessions.notice} /></div>
      <button onclick={() => (sessions.notice = undefined)}>Dismiss</button>
    </div>
  {/if}
</header>

{#key playground}<Workbench {playground} />{/key}

{#if dialog === 'settings'}<SettingsDialog {playground} {onClose} />
{:else if dialog === 'sessions'}<SessionsDialog {sessions} {onClose} />
{:else if dialog === 'share'}<ShareDialog {playground} {onClose} />{/if}

<style>
  header {
    padding: 8px 14px;
    border-bottom: 1px solid var(--line);
  }
  h1 {
    font-size: 16px;
  }
  select {
    width: 116px;
  }
  .line {
    flex-basis: 100%;
  }
  @media (width < 700px) {
    .runtime {
      display: none;
    }
    nav {
      flex-basis: 100%;
    }
    select {
      flex: 1;
    }
  }
</style>
