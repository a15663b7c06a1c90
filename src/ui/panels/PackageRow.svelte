<script lang="ts">
  import { TOOLS_OF } from '../../workspace/languages.ts';
  import { specOf } from '../../workspace/other-version.ts';
  import type { Package } from '../../workspace/packages.ts';
  import { onSingleClick, openListOnKey } from '../parts/input-guards.ts';
  import Notice from '../parts/Notice.svelte';
  import { Operation } from '../state/operation.svelte.ts';
  import type { Playground } from '../state/playground.svelte.ts';

  let { playground, dependency }: { playground: Playground; dependency: Package } = $props();
  const { name, version, types, aliasOf, warnings, language } = $derived(dependency);
  const versions = new Operation<string[]>();
  const choices = $derived(
    dependency.private || !versions.value?.includes(version)
      ? [version]
      : versions.value.filter((each) => each === version || !each.includes('-')),
  );

  /** The list can be megabytes, so it is fetched only when someone reaches for it. */
  function loadVersions() {
    if (!dependency.private && !versions.value && !versions.busy)
      void versions.start(() => TOOLS_OF[language].versions(playground.workspace, aliasOf ?? name));
  }

  function choose({ currentTarget: select }: { currentTarget: HTMLSelectElement }) {
    // The extras that were asked for stay.
    const asked = playground.setting.python?.lock.requirements.find((each) => each.startsWith(`${name}[`));
    const named = (language === 'python' && asked?.replace(/\].*/, ']')) || name;
    void playground.packages.install([specOf({ ...dependency, name: named }, select.value)], language);
    select.value = version;
  }
</script>

<div class="card stack" role="group" aria-label={name} onpointerenter={loadVersions}>
  <div class="row">
    <b class="grow">{name}</b>
    <select
      aria-label="Version of {name}"
      value={version}
      onfocus={loadVersions}
      onchange={choose}
      onkeydown={openListOnKey}
    >
      {#each choices as choice (choice)}<option>{choice}</option>{/each}
    </select>
    <button
      class="link"
      aria-label="Remove {name}"
      title="Remove"
      onclick={onSingleClick(() =>
        playground.packages[language === 'python' ? 'removePython' : 'remove'](name),
      )}
    >
      ×
    </button>
  </div>
  <p class="soft">
    {language === 'python' ? 'Python. ' : ''}{dependency.private ? 'From your file. ' : ''}{types ===
    'bundled'
      ? 'Has its own types'
      : types === 'none'
        ? language === 'python'
          ? 'Read from its source'
          : 'Has no types'
        : `Types from ${types}`}
  </p>
  <Notice text={versions.error} />
  <Notice tone="warning" text={warnings?.join('\n')} />
</div>

<style>
  .card {
    gap: 2px;
    padding: 8px 10px;
  }
  b {
    overflow-wrap: anywhere;
  }
  select {
    max-width: 96px;
    padding: 2px 4px;
  }
</style>
