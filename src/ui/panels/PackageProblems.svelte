<script lang="ts">
  import { keptByAuthor } from '../../packages/lockfile.ts';
  import { splitAtVersion } from '../../packages/spec.ts';
  import Notice from '../parts/Notice.svelte';
  import type { Playground } from '../state/playground.svelte.ts';

  /** In an embed the packages are `fixed`: they are its author's, and cannot be given up. */
  let { playground, fixed }: { playground: Playground; fixed?: boolean } = $props();
  const { packages } = $derived(playground);
</script>

<Notice text={packages.errors.join('\n')} />
{#if playground.isMissingPackages}
  <div class="card stack">
    <p class="soft">Not installed: {playground.missing.join(', ')}</p>
    <div class="row wrap">
      <button onclick={() => packages.restore()}>Try again</button>
      {#if !fixed}<button onclick={() => packages.forget()}>Go on without</button>{/if}
    </div>
  </div>
{/if}
{#each keptByAuthor(playground.setting.installation.lockfile) as pin, at (at)}
  <div class="card stack">
    <p class="soft">
      {pin} is a private package, which stayed with the author of this session.
      {fixed
        ? 'Code that uses it cannot be verified here.'
        : 'To verify code that uses it, ask for its .tgz file and drop that on this page.'}
    </p>
    {#if !fixed}
      <div>
        <button
          title="After this, its name is looked up in the registry like any other"
          onclick={() => packages.remove(splitAtVersion(pin)[0])}
        >
          Forget it
        </button>
      </div>
    {/if}
  </div>
{/each}
<Notice tone="warning" text={packages.warnings.join('\n')} />
