<script lang="ts">
  import type { RuntimeName } from '../../runtime/runtime.ts';
  import { describeBoot } from '../../runtime/webcontainer/boot.ts';
  import type { Services } from '../../workspace/services.ts';
  import { createWorkspace } from '../../workspace/workspace.ts';
  import Notice from '../parts/Notice.svelte';
  import { Operation } from '../state/operation.svelte.ts';

  let { services }: { services: Services } = $props();
  const testing = new Operation();
  let lines = $state<string[]>([]);

  const test = (runtime: RuntimeName) =>
    testing.start(async () => {
      const { CONTRACT, runContract } = await import('../../workspace/runtime-contract.ts');
      lines = [
        `Runtime: ${runtime}`,
        `Browser: ${navigator.userAgent}`,
        `Cross-origin isolated: ${crossOriginIsolated}`,
      ];
      if (runtime === 'webcontainer') {
        const container = await services.boot.container().catch(() => undefined);
        lines.push(describeBoot(services.boot.state.get()));
        if (!container) return lines.push(`Passed 0 of ${CONTRACT.length}.`);
      }
      const workspace = createWorkspace(services, { runtime });
      let passed = 0;
      for await (const { name, problems } of runContract(workspace)) {
        lines.push(problems.length ? `FAIL ${name}: ${problems.join('; ')}` : `ok   ${name}`);
        if (!problems.length) passed++;
      }
      await workspace.dispose();
      lines.push(`Passed ${passed} of ${CONTRACT.length}.`);
    });
</script>

<section class="stack" aria-label="Diagnostics">
  <h3>Diagnostics</h3>
  <p class="soft">
    Runs the programs that every runtime must get right, and gives a report to paste into a bug.
  </p>
  <div class="row">
    {#if testing.busy}
      <p class="soft" role="status">Testing…</p>
    {:else}
      <button onclick={() => test('sandbox')}>Test the sandbox</button>
      <button onclick={() => test('webcontainer')}>Test WebContainers</button>
    {/if}
    {#if lines.length && !testing.busy}<button
        onclick={() => navigator.clipboard.writeText(lines.join('\n'))}
      >
        Copy
      </button>{/if}
  </div>
  <Notice text={testing.error} />
  {#if lines.length}<pre class="card well" role="log">{lines.join('\n')}</pre>{/if}
</section>
