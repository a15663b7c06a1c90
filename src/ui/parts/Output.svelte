<script lang="ts">
  import type { RunResult } from '../../runtime/runtime.ts';
  import TestList from './TestList.svelte';

  let { run, brief }: { run: Omit<RunResult, 'gaps'>; brief?: boolean } = $props();
  const ending = $derived(run.timedOut ? 'timed out' : run.crashed ? 'crashed' : `exit code ${run.exitCode}`);
</script>

{#if run.tests?.length}<TestList tests={run.tests} />{/if}
{#if run.text !== undefined}
  <section class="stack" aria-label="Text of the page">
    <h3>Text of the page</h3>
    <div class="card well">
      {#if run.text}<pre>{run.text}</pre>{:else}<p class="soft">The page shows no text.</p>{/if}
    </div>
  </section>
{/if}
<section class="stack" aria-label="Output">
  <h3>Output</h3>
  <div class="card well">
    {#if run.stdout}<pre>{run.stdout}</pre>{/if}
    {#if run.stderr}<pre class="stderr">{run.stderr}</pre>{/if}
    {#if !run.stdout && !run.stderr}<p class="soft">Nothing was printed.</p>{/if}
    {#if run.truncated}<p class="soft">The rest was past the output limit.</p>{/if}
  </div>
  <p class="soft">
    Ran in {run.runtime === 'sandbox' ? 'the sandbox' : 'WebContainers'}, {ending}.
    {brief ? '' : run.why}
  </p>
</section>

<style>
  .stderr {
    color: var(--red);
  }
</style>
