<script lang="ts">
  import { onMount } from 'svelte';
  import Dialog from '../parts/Dialog.svelte';
  import Notice from '../parts/Notice.svelte';
  import type { Sessions } from '../state/sessions.svelte.ts';
  import { Operation } from '../state/operation.svelte.ts';
  import { exportProject, exportSession } from './export.ts';
  import { importFiles } from './import-files.ts';

  let { sessions, onClose }: { sessions: Sessions; onClose: () => void } = $props();
  const working = new Operation();
  const when = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' });
  onMount(() => void sessions.refresh());

  const importChosen = ({ currentTarget: input }: { currentTarget: HTMLInputElement }) =>
    working.start(() =>
      importFiles(sessions, [...input.files!])
        .then(onClose)
        .finally(() => (input.value = '')),
    );
</script>

<Dialog title="Sessions" {onClose}>
  <div class="row wrap">
    <button class="primary" onclick={() => sessions.create().then(onClose)}>New session</button>
    <span class="grow"></span>
    <button onclick={() => exportSession(sessions.playground!)}>Export as a file</button>
    <button disabled={working.busy} onclick={() => working.start(() => exportProject(sessions.playground!))}>
      Download as a project
    </button>
  </div>
  <Notice text={working.error ?? sessions.storageProblem} />
  {#if sessions.deleted}
    <div class="row" role="status">
      <p class="grow clipped">Deleted “{sessions.deleted.name}”.</p>
      <button onclick={sessions.deleted.undo}>Undo</button>
    </div>
  {/if}
  <ul class="stack">
    {#each sessions.list as each (each.id)}
      <li class="card row wrap" aria-label={each.name}>
        <div class="grow">
          <input
            aria-label="Name"
            value={each.name}
            onchange={({ currentTarget }) =>
              sessions.rename(each.id, currentTarget.value.trim() || 'Untitled')}
          />
          <p class="soft">{when.format(each.savedAt)}{each.id === sessions.id ? ' · open now' : ''}</p>
        </div>
        <button disabled={each.id === sessions.id} onclick={() => sessions.openSaved(each.id).then(onClose)}>
          Open
        </button>
        <button onclick={() => sessions.duplicate(each.id)}>Duplicate</button>
        <button onclick={() => sessions.delete(each)}>Delete</button>
      </li>
    {:else}
      <li class="soft">Nothing is saved yet. A session is saved in this browser as soon as you change it.</li>
    {/each}
  </ul>
  <label>
    Import a session, a package.json with its package-lock.json and .npmrc, a .tgz or code. You can also drop
    them on the page.
    <input type="file" multiple onchange={importChosen} />
  </label>
</Dialog>

<style>
  li .grow {
    flex-basis: 200px;
  }
  li input {
    width: 100%;
    margin-left: -5px;
    padding: 2px 4px;
    font-weight: 600;
    &:not(:hover) {
      border-color: transparent;
    }
  }
</style>
