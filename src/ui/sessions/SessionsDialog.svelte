<script lang="ts">
  import { onMount } from 'svelte';
  import { DAYS_TO_UNDO } from '../../session/store.ts';
  import Dialog from '../parts/Dialog.svelte';
  import { onSingleClick } from '../parts/input-guards.ts';
  import Notice from '../parts/Notice.svelte';
  import { Operation } from '../state/operation.svelte.ts';
  import type { Sessions } from '../state/sessions.svelte.ts';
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
      {working.busy ? 'Working…' : 'Download as a project'}
    </button>
  </div>
  <Notice text={working.error ?? sessions.storageProblem} />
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
        {#if each.id !== sessions.id}<button onclick={() => sessions.openSaved(each.id).then(onClose)}>
            Open
          </button>{/if}
        <button onclick={onSingleClick(() => sessions.duplicate(each.id))}>Duplicate</button>
        <button onclick={onSingleClick(() => sessions.delete(each.id))}>Delete</button>
      </li>
    {:else}
      <li class="soft">Nothing is saved yet. A session is saved in this browser as soon as you change it.</li>
    {/each}
  </ul>
  {#if sessions.deleted.length}
    <section class="stack" aria-label="Deleted sessions">
      <h3>Deleted, and kept for {DAYS_TO_UNDO} days</h3>
      {#each sessions.deleted as { id, name } (id)}
        <div class="row" role="status">
          <p class="grow clipped">Deleted “{name}”.</p>
          <button onclick={onSingleClick(() => sessions.bringBack(id))}>Undo</button>
          <button
            class="link"
            onclick={onSingleClick(
              () => confirm(`Erase “${name}”? This cannot be undone.`) && sessions.deleteForGood(id),
            )}
          >
            Erase
          </button>
        </div>
      {/each}
    </section>
  {/if}
  <label>
    Import a session, a package.json with its package-lock.json and .npmrc, a requirements.txt, pyproject.toml
    or uv.lock, a .tgz or code. You can also drop them on the page.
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
