<script lang="ts">
  import { plural } from '../../core/text.ts';
  import type { ValueOf } from '../../tools/table.ts';
  import VerdictBanner from '../parts/VerdictBanner.svelte';

  let { report, change }: { report: ValueOf<'doctor'>; change?: string } = $props();
  const { verdict, fixtures, contracts, snippets } = $derived(report);
  const detail = $derived(
    `Doctor looked at ${plural(fixtures.length, 'fixture')}, ${plural(contracts.length, 'contract')} and ${plural(snippets.length, 'file')} of code.`,
  );
</script>

<VerdictBanner {verdict} {detail} {change} />
{#if contracts.some(({ verdict }) => verdict !== 'verified')}
  <p class="soft">A phantom field is declared and never seen. An unconsumed one is seen and not declared.</p>
{/if}
{#each [...fixtures, ...contracts, ...snippets] as outcome, at (at)}
  <p class="card">
    <b class={change ? 'soft' : ['toned', outcome.verdict]}>{outcome.verdict}</b>
    <code>{outcome.path} {outcome.type}</code>
    {outcome.message}
  </p>
{/each}
