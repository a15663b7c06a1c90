<script lang="ts">
  import { plural } from '../../core/text.ts';
  import type { ValueOf } from '../../tools/table.ts';
  import { cautionAbout } from '../../verify/contracts/fixture.ts';
  import { contractsIn } from '../../workspace/contracts.ts';
  import { fixturesIn } from '../../workspace/fixtures.ts';
  import Notice from '../parts/Notice.svelte';
  import VerdictBanner from '../parts/VerdictBanner.svelte';
  import { WHOLE, type Playground } from '../state/playground.svelte.ts';
  import { Operation } from '../state/operation.svelte.ts';
  import ContractReport from './ContractReport.svelte';
  import FixtureForm from './FixtureForm.svelte';

  let { playground }: { playground: Playground } = $props();
  const checking = new Operation<ValueOf<'check_contract'>>();
  const doctor = new Operation<ValueOf<'doctor'>>();
  // Reading every fixture on each keystroke would slow the editor.
  const fixtures = $derived(playground.panel === 'Contracts' ? fixturesIn(playground.setting) : []);
  let chosen = $state<string[]>([]);
  let type = $state('');

  function check(allowed: Record<string, string> = {}) {
    doctor.reset();
    void checking.start((signal) => {
      const contract = { path: playground.path, type: type.trim() };
      const saved = contractsIn(playground.setting).find(
        (old) => old.path === contract.path && old.type === contract.type,
      );
      const paths = fixtures.map(({ path }) => path).filter((path) => chosen.includes(path));
      const input = {
        ...contract,
        fixtures: paths,
        allow: { ...saved?.allow, ...allowed },
        save: true,
        ...WHOLE,
      };
      return playground.call('check_contract', input, { signal });
    });
  }

  function allow(path: string) {
    const reason = prompt(`Why may ${path} stay undeclared?`);
    if (reason !== null) check({ [path]: reason });
  }

  const examine = () => (
    checking.reset(),
    doctor.start((signal) => playground.call('doctor', WHOLE, { signal }))
  );
</script>

<p class="soft">
  Models invent response fields too. Hold a type or a zod schema against what an API really sends.
</p>
<FixtureForm {playground} onSaved={(path) => (chosen = [path])} />

{#each fixtures as { path, fixture } (path)}
  <div class="card stack">
    <label class="row"><input type="checkbox" value={path} bind:group={chosen} /> <b>{path}</b></label>
    <p class="soft">
      {plural(fixture.samples.length, 'sample')}, {fixture.source}, {fixture.capturedAt.slice(
        0,
        10,
      )}{fixture.status ? `, HTTP ${fixture.status}` : ''}
    </p>
    <Notice tone="warning" text={cautionAbout(path, fixture, Date.now())} />
  </div>
{/each}

<form class="row fields" onsubmit={(event) => (event.preventDefault(), check())}>
  <label>Type or schema in {playground.path} <input required placeholder="User" bind:value={type} /></label>
  <button class="primary" disabled={!chosen.length}>Check contract</button>
  <button type="button" title="Capture again, then recheck every contract and file" onclick={examine}>
    Doctor
  </button>
</form>
<Notice text={checking.error ?? doctor.error} />

{#if checking.busy || doctor.busy}
  <p class="soft" role="status">Checking…</p>
{:else if checking.value}
  <ContractReport report={checking.value} onAllow={allow} />
{:else if doctor.value}
  {const { verdict, fixtures, contracts, snippets } = $derived(doctor.value)}
  <VerdictBanner
    {verdict}
    detail="{plural(fixtures.length, 'fixture')}, {plural(contracts.length, 'contract')} and {plural(
      snippets.length,
      'file',
    )} of code."
  />
  {#each [...fixtures, ...contracts, ...snippets] as outcome, at (at)}
    <p class="card {outcome.verdict}">
      <b class="toned">{outcome.verdict}</b> <code>{outcome.path} {outcome.type}</code>
      {outcome.message}
    </p>
  {/each}
{/if}
