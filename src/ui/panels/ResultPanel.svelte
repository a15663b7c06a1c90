<script lang="ts">
  import { plural } from '../../core/text.ts';
  import { isError, type Finding } from '../../verify/finding.ts';
  import FindingCard from '../parts/FindingCard.svelte';
  import Notice from '../parts/Notice.svelte';
  import Output from '../parts/Output.svelte';
  import VerdictBanner from '../parts/VerdictBanner.svelte';
  import type { Playground } from '../state/playground.svelte.ts';
  import OtherVersion from './OtherVersion.svelte';

  let {
    playground,
    embedded,
  }: { playground: Playground; embedded?: { readOnly?: boolean; verdictOnly: boolean } } = $props();
  const { verifying, recorded } = $derived(playground);
  const isFixed = $derived(embedded?.readOnly);
  const result = $derived(verifying.value);
  const outdated = $derived(result && !playground.isCurrent(result));
  const hasGap = $derived(
    !embedded &&
      result?.run?.runtime === 'sandbox' &&
      result.findings.some(({ kind }) => kind === 'runtime-gap' || kind === 'needs-network'),
  );

  function detailOf({ verdict, findings, path, versions }: NonNullable<typeof result>) {
    const against = versions.length ? ` with ${versions.join(', ')}` : '';
    if (verdict === 'refuted')
      return `${plural(findings.filter(isError).length, 'error')} in ${path}${against}.`;
    if (verdict === 'unverified')
      return `Nothing in ${path} is shown to be wrong, but not all could be checked.`;
    const warnings = findings.filter(({ severity }) => severity === 'warning').length;
    return `${path} checks and runs${against}${warnings ? `, with ${plural(warnings, 'warning')}` : ''}.`;
  }

  const open = (finding: Finding) => (playground.path = finding.path ?? result!.path);
</script>

<Notice text={verifying.error} />
{#if verifying.busy}
  <p class="soft" role="status">{playground.installing.busy ? 'Installing…' : 'Checking and running…'}</p>
{:else if outdated}
  <Notice
    tone="warning"
    text="The code, the packages or the target have changed since this result. Verify again."
  />
{/if}

{#if result}
  <div class={['stack wide', { faded: verifying.busy }]}>
    <VerdictBanner verdict={result.verdict} detail={detailOf(result)} />
    <p class="soft">Target: {result.target}. {result.cover?.text}.</p>
    {#if result.parts && !embedded?.verdictOnly}
      <ul class="parts" aria-label="Parts">
        {#each result.parts as part (part.line)}
          <li>
            <button
              onclick={() => (
                (playground.path = result.path),
                playground.editor?.reveal({ line: part.line })
              )}
            >
              {part.path ?? `Lines ${part.line} to ${part.endLine}`}
            </button>
            <b class={part.verdict}>{part.verdict}</b>
          </li>
        {/each}
      </ul>
    {/if}
    {#each embedded?.verdictOnly ? [] : result.findings as finding, at (at)}
      <FindingCard
        {finding}
        onReveal={() => (open(finding), playground.editor?.reveal(finding))}
        onEdit={outdated || isFixed
          ? undefined
          : (edits) => (open(finding), playground.editor?.apply(edits), playground.verify())}
        onInstall={isFixed ? undefined : (spec) => playground.installAndVerify(spec)}
      />
    {/each}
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
    {#if !embedded && result.setting.installation.dependencies.length}
      {#key result.run}<OtherVersion {playground} {result} />{/key}
    {/if}
  </div>
{:else if recorded && !verifying.busy}
  <VerdictBanner
    verdict={recorded.verdict}
    recorded
    detail="This came with the session, and has not been checked here. Press Verify."
  />
  {#each embedded?.verdictOnly ? [] : recorded.findings as finding, at (at)}<FindingCard {finding} />{/each}
  {#if recorded.stdout && !embedded?.verdictOnly}<pre class="card well">{recorded.stdout}</pre>{/if}
{:else if embedded && !verifying.busy}
  <p class="soft">Press <b>Verify</b> to check this against the real packages and run it.</p>
{:else if !verifying.busy}
  <div class="empty">
    <h2>Is this code real?</h2>
    <p>Touchstone holds it against the exact packages installed, then runs it. No model is the judge.</p>
    <p>Press <b>Verify</b>, or paste your own code. A whole chat answer works too.</p>
  </div>
{/if}

<style>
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
