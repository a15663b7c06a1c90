<script lang="ts" module>
  /** Kept from one session to the next, as Python itself is. */
  let hasRunPython = $state(false);
</script>

<script lang="ts">
  import { plural } from '../../core/text.ts';
  import { PYTHON_VERSION } from '../../python/environment.ts';
  import { AUTHOR_NAMES } from '../../runtime/routes.ts';
  import type { ShownRequest } from '../../tools/fit-run.ts';
  import { isError, type Edit, type Finding } from '../../verify/finding.ts';
  import FindingCard from '../parts/FindingCard.svelte';
  import Notice from '../parts/Notice.svelte';
  import Output from '../parts/Output.svelte';
  import VerdictBanner from '../parts/VerdictBanner.svelte';
  import { languageAt } from '../state/language-at.ts';
  import type { Playground } from '../state/playground.svelte.ts';
  import OtherVersion from './OtherVersion.svelte';
  import RecordedResult from './RecordedResult.svelte';

  let {
    playground,
    embedded,
  }: { playground: Playground; embedded?: { readOnly?: boolean; verdictOnly: boolean } } = $props();
  const { verifying, recorded, codePath } = $derived(playground);
  const isFixed = $derived(embedded?.readOnly);
  const result = $derived(verifying.value);
  const change = $derived(playground.changeSince(result));
  const { env, routes } = $derived(playground.surroundings);
  const kept = $derived(
    [
      Object.keys(env).length && plural(Object.keys(env).length, 'variable'),
      routes.length && `${routes.length} ${routes.length === 1 ? 'reply' : 'replies'}`,
    ].filter(Boolean),
  );
  let dialog = $state.raw<{ request?: ShownRequest }>();
  /** What there is to say of the reply that was added last, for as long as nothing else has changed. */
  let added = $state.raw<{ notice: string; routes: unknown }>();
  // Only the sandbox replays, so a session with replies never runs anywhere else.
  const hasGap = $derived(
    !embedded &&
      !routes.length &&
      !result?.language &&
      result?.run?.runtime === 'sandbox' &&
      result.findings.some(({ kind }) => kind === 'runtime-gap' || kind === 'needs-network'),
  );

  $effect(() => void (hasRunPython ||= result?.language === 'python'));

  function detailOf({ verdict, findings, path, versions, repliesBy }: NonNullable<typeof result>) {
    const against = versions.length ? ` with ${versions.join(', ')}` : '';
    if (verdict === 'refuted')
      return `${plural(findings.filter(isError).length, 'error')} in ${path}${against}.`;
    if (verdict === 'unverified')
      return `Nothing in ${path}${against} is shown to be wrong, but not all of it could be checked.`;
    const warnings = findings.filter(({ severity }) => severity === 'warning').length;
    const authors = repliesBy?.map((by) => (by === 'user' ? 'you' : AUTHOR_NAMES[by]));
    const replies = authors ? `, on replies from ${authors.join(' and ')}` : '';
    return `${path} checks and runs${against}${replies}${warnings ? `, with ${plural(warnings, 'warning')}` : ''}.`;
  }

  function coverInWords({ uses, byTypes, byRun }: { uses: number; byTypes: number; byRun: number }) {
    const left = uses - byTypes - byRun;
    const shares = [
      byTypes && `the types confirm ${byTypes}`,
      byRun && `the run confirms ${byRun}`,
      left && `nothing confirms ${left}`,
    ];
    return uses
      ? `Of ${plural(uses, 'use')} of packages, ${new Intl.ListFormat('en').format(shares.filter((share) => share !== 0))}.`
      : 'The code uses no package.';
  }

  const pathOf = (finding: Partial<Finding>) => finding.path ?? result!.path;

  /** The way to show a place, unless its file has been deleted or renamed since. */
  function revealer(place: Partial<Finding>) {
    if (!Object.hasOwn(playground.setting.files, pathOf(place))) return undefined;
    return () => ((playground.path = pathOf(place)), playground.editor?.reveal(place));
  }

  function mend(finding: Finding, edits: Edit[]) {
    playground.path = pathOf(finding);
    playground.editor?.apply(edits);
    playground.verify(result!.path);
  }

  function closeDialog(notice?: string) {
    dialog = undefined;
    if (notice === undefined) return;
    added = { notice, routes };
    playground.verify(result?.path);
  }
</script>

<Notice text={verifying.error} />
{#if verifying.busy}
  <p class="soft" role="status">
    {playground.packages.busy ? 'Installing…' : 'Checking and running…'}
    {#if playground.language === 'python' && !hasRunPython}The first time, this also downloads and starts
      Python and its checker (10 MB).{/if}
  </p>
{/if}

{#if playground.isDeclined}
  <div class="card stack">
    <p role="status">
      {#if playground.path === playground.packageFile?.path}
        This file belongs to a package. Verify is for your own code.
      {:else if codePath}
        {playground.path} is not code, so there is nothing in it to verify.
      {:else}
        There is no code to verify. Type or paste some into a TypeScript, JavaScript or Python file.
      {/if}
    </p>
    {#if codePath}<div>
        <button onclick={() => playground.verify(codePath)}>Verify {codePath}</button>
      </div>{/if}
  </div>
{:else if result}
  <div class={['stack wide', { faded: verifying.busy }]}>
    <VerdictBanner verdict={result.verdict} detail={detailOf(result)} {change} />
    {#if result.path !== playground.path && !change}
      <Notice tone="warning" text="This result is for {result.path}, and not for the file that is open." />
    {/if}
    <p class="soft">
      Checked {result.target ? `for the target ${result.target}` : `as Python ${PYTHON_VERSION}`}. {result.cover &&
        coverInWords(result.cover)}
    </p>
    {#if result.parts && !embedded?.verdictOnly}
      <ul class="parts" aria-label="Parts">
        {#each result.parts as part (part.line)}
          {const title = $derived(part.path ?? `Lines ${part.line} to ${part.endLine}`)}
          {const reveal = $derived(revealer({ line: part.line }))}
          <li>
            {#if reveal}<button onclick={reveal}>{title}</button>{:else}{title}{/if}
            <b class={change ? 'soft' : part.verdict}>{part.verdict}</b>
          </li>
        {/each}
      </ul>
    {/if}
    {#each embedded?.verdictOnly ? [] : result.findings as finding, at (at)}
      <FindingCard
        {finding}
        onReveal={revealer(finding)}
        onEdit={change || isFixed || !revealer(finding) ? undefined : (edits) => mend(finding, edits)}
        onInstall={isFixed
          ? undefined
          : (spec) => playground.installAndVerify(spec, result.path, languageAt(result, finding))}
      />
    {/each}
    {#if !embedded && result.findings.some(({ kind }) => kind === 'needs-input')}
      <div><button onclick={() => (dialog = {})}>Set environment variables</button></div>
    {/if}
    {#if added?.routes === routes}<Notice tone="warning" text={added.notice} />{/if}
    {#if result.run?.requests?.length && !embedded?.verdictOnly}
      {#await import('./services/RequestList.svelte') then { default: RequestList }}
        <RequestList
          requests={result.run?.requests ?? []}
          onAdd={embedded ? undefined : (request) => (dialog = { request })}
        />
      {:catch}
        <Notice
          text="The list of requests could not be loaded. Check your connection, and reload the page."
        />
      {/await}
    {/if}
    {#if hasGap}
      <div class="card stack">
        <p>WebContainers has child processes and a network. Code that runs there can send data anywhere.</p>
        <div>
          <button onclick={() => (playground.useRuntime('webcontainer'), playground.verify(result.path))}>
            Verify in WebContainers
          </button>
        </div>
      </div>
    {/if}
    {#if result.run && !embedded?.verdictOnly}<Output run={result.run} brief={Boolean(embedded)} />{/if}
    {#if !embedded && result.versions.length && Object.hasOwn(playground.setting.files, result.path)}
      {#key result.basis}<OtherVersion {playground} {result} />{/key}
    {/if}
  </div>
{:else if verifying.wasStopped}
  <Notice tone="warning" text="You stopped it, so there is no verdict. Press Verify to start again." />
{:else if recorded?.path === playground.path}
  <RecordedResult {playground} {recorded} verdictOnly={embedded?.verdictOnly} />
{:else if embedded && !verifying.busy && !verifying.error}
  <p class="soft">Press <b>Verify</b> to check this against the real packages and run it.</p>
{:else if !verifying.busy}
  <div class="empty">
    <h2>Is this code real?</h2>
    <p>Touchstone holds it against the exact packages installed, then runs it. No model is the judge.</p>
    <p>Press <b>Verify</b>, or paste your own code. A whole chat answer works too.</p>
  </div>
{/if}

{#if !embedded}
  <Notice tone="warning" text={dialog ? undefined : playground.drafts.envProblem} />
  <p class="soft surroundings">
    <button class="link" onclick={() => (dialog = {})}>Variables and replies</button>
    {kept.join(', ')}
  </p>
{/if}
{#if dialog}
  {#await import('./services/ServicesDialog.svelte') then { default: ServicesDialog }}
    <ServicesDialog {playground} request={dialog?.request} onClose={closeDialog} />
  {:catch}
    <Notice text="The form could not be loaded. Check your connection, and reload the page." />
  {/await}
{/if}

<style>
  .surroundings {
    margin: auto 0 0 -4px;
  }
  .parts {
    display: grid;
    gap: 6px;
    margin: 0;
    padding: 0;
    list-style: none;
  }
  .parts b {
    margin-left: 6px;
    color: var(--tone);
  }
  .faded {
    opacity: 0.5;
  }
</style>
