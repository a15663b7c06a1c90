<script lang="ts">
  import { isPythonFile } from '../../core/language.ts';
  import { plural } from '../../core/text.ts';
  import type { ValueOf } from '../../tools/table.ts';
  import { cautionAbout } from '../../verify/contracts/fixture.ts';
  import { CONTRACTS_FILE, contractsIn } from '../../workspace/contracts.ts';
  import { fixturesIn } from '../../workspace/fixtures.ts';
  import Notice from '../parts/Notice.svelte';
  import { withWritten, type Based } from '../state/basis.ts';
  import { Operation } from '../state/operation.svelte.ts';
  import type { Playground } from '../state/playground.svelte.ts';
  import { SampleDraft } from '../state/sample-draft.svelte.ts';
  import { WHOLE } from '../state/value-of.ts';
  import ContractReport from './ContractReport.svelte';
  import DoctorReport from './DoctorReport.svelte';
  import FixtureForm from './FixtureForm.svelte';
  import SavedContracts from './SavedContracts.svelte';

  let { playground }: { playground: Playground } = $props();
  const draft = new SampleDraft();
  // Reading every fixture on each keystroke would slow the editor.
  const fixtures = $derived(playground.panel === 'Contracts' ? fixturesIn(playground.setting) : []);
  let chosen = $state<string[]>([]);
  let type = $state('');

  /** What the form asks for now. Samples that are pasted and not saved take the place of the fixtures. */
  const asked = $derived({
    path: playground.codePath,
    type: type.trim(),
    pasted: draft.hasSamples ? draft.input : undefined,
    fixtures: draft.hasSamples
      ? []
      : fixtures.map(({ path }) => path).filter((path) => chosen.includes(path)),
  });
  type Asked = typeof asked;
  const working = new Operation<
    Based<{ asked: Asked; report: ValueOf<'check_contract'> } | { doctor: ValueOf<'doctor'> }>
  >();

  function changeInForm(then: Asked) {
    if (then.path !== asked.path || then.type !== asked.type) return 'The type has changed';
    const samplesOf = ({ pasted, fixtures }: Asked) => [pasted?.samples, pasted?.match, fixtures.join()];
    if (samplesOf(then).some((part, at) => part !== samplesOf(asked)[at])) return 'The samples have changed';
  }

  const check = (allowed: Record<string, string> = {}, form = asked) =>
    working.start(async (signal) => {
      const { path, type, pasted, fixtures } = form;
      if (!path) throw new Error('There is no file of code. Add one that declares the type.');
      if (isPythonFile(path))
        throw new Error(`A contract is for a type or a schema in TypeScript, and ${path} is Python.`);
      if (!pasted && !fixtures.length)
        throw new Error('There are no samples to check against. Paste some above, or tick a saved fixture.');
      const before = await playground.settledBasis();
      const saved = contractsIn(before).find((old) => old.path === path && old.type === type);
      const allow = { ...saved?.allow, ...allowed };
      const input = { path, type, ...(pasted ?? { fixtures, save: true }), allow, ...WHOLE };
      const report = await playground.call('check_contract', input, { signal });
      return { asked: form, report, basis: withWritten(before, playground.setting, [CONTRACTS_FILE]) };
    });

  function allow(path: string) {
    const reason = prompt(`Why may ${path} stay undeclared?`, 'Not used')?.trim();
    if (reason) void check({ [path]: reason });
  }

  const examine = () =>
    working.start(async (signal) => {
      const before = await playground.settledBasis();
      const doctor = await playground.call('doctor', WHOLE, { signal });
      const captured = fixturesIn(before).flatMap(({ path, fixture }) => (fixture.recapture ? path : []));
      return { doctor, basis: withWritten(before, playground.setting, captured) };
    });
</script>

<p class="soft">
  Models invent response fields too. Check a type or a zod schema against what an API really sends. Pasted
  samples can be checked at once. Save them as a fixture to keep them.
</p>
<FixtureForm {playground} {draft} onSaved={(path) => (chosen = [path])} />

{#each fixtures as { path, fixture } (path)}
  {const { samples, source, capturedAt, status } = $derived(fixture)}
  <div class="card stack">
    <label class="row"><input type="checkbox" value={path} bind:group={chosen} /> <b>{path}</b></label>
    <p class="soft">
      {plural(samples.length, 'sample')}, {source}, {capturedAt.slice(0, 10)}{status
        ? `, HTTP ${status}`
        : ''}
    </p>
    <Notice tone="warning" text={cautionAbout(path, fixture, Date.now())} />
  </div>
{/each}

<form class="row fields" onsubmit={(event) => (event.preventDefault(), check())}>
  <label>
    Type or schema in {playground.codePath ?? 'your code'}
    <input required placeholder="User" bind:value={type} />
  </label>
  <button class="primary">Check contract</button>
  <button
    type="button"
    title="Capture the fixtures again, then check every saved contract and verify every file"
    onclick={examine}
  >
    Doctor
  </button>
</form>
{#if draft.hasSamples && fixtures.length}
  <p class="soft">
    The pasted samples are checked, in place of the ticked fixtures, until you save or clear them.
  </p>
{/if}
<Notice text={working.error} />

{#if working.busy}
  <div class="row">
    <p class="soft grow" role="status">Checking…</p>
    <button onclick={() => working.stop()}>Stop</button>
  </div>
{:else if working.wasStopped}
  <Notice tone="warning" text="You stopped it, so there is no result." />
{:else if working.value}
  {const done = $derived(working.value)}
  {const change = $derived(playground.changeSince(done))}
  {#if 'doctor' in done}
    <DoctorReport report={done.doctor} {change} />
  {:else}
    {const { path, type, pasted, fixtures } = $derived(done.asked)}
    {const changed = $derived(change ?? changeInForm(done.asked))}
    <ContractReport
      report={done.report}
      subject="{type} in {path}"
      evidence={pasted ? 'that you pasted' : `from ${fixtures.join(', ')}`}
      change={changed}
      onAllow={pasted || changed ? undefined : allow}
    />
  {/if}
{/if}
<SavedContracts {playground} />
