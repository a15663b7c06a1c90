<script lang="ts">
  import { plural } from '../../core/text.ts';
  import { isError, type Finding } from '../../verify/finding.ts';
  import FindingCard from '../parts/FindingCard.svelte';
  import Notice from '../parts/Notice.svelte';
  import Output from '../parts/Output.svelte';
  import VerdictBanner from '../parts/VerdictBanner.svelte';
  import type { Playground } from '../state/playground.svelte.ts';

  let { playground }: { playground: Playground } = $props();
  const { verifying } = $derived(playground);
  const result = $derived(verifying.value);
  const outdated = $derived(result && result.setting !== playground.setting);
  const hasGap = $derived(
    result?.run?.runtime === 'sandbox' &&
      result.findings.some(({ kind }) => kind === 'runtime-gap' || kind === 'needs-network'),
  );

  function detailOf({ verdict, findings, path, setting }: NonNullable<typeof result>) {
    const versions = setting.installation.dependencies.map(({ name, version }) => `${name}@${version}`);
    const against = versions.length
      ? ` with ${versions.slice(0, 4).join(', ')}${versions.length > 4 ? '…' : ''}`
      : '';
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
  <Notice tone="warning" text="The code or the packages have changed since this result. Verify again." />
{/if}

{#if result}
  <div class={['stack wide', { faded: verifying.busy }]}>
    <VerdictBanner verdict={result.verdict} detail={detailOf(result)} />
    {#each result.findings as finding, at (at)}
      <FindingCard
        {finding}
        onReveal={() => (open(finding), playground.editor?.reveal(finding))}
        onEdit={outdated
          ? undefined
          : (edits) => (open(finding), playground.editor?.apply(edits), playground.verify())}
        onInstall={(spec) => playground.installAndVerify(spec)}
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
    {#if result.run}<Output run={result.run} />{/if}
  </div>
{:else if !verifying.busy}
  <div class="empty">
    <h2>Is this code real?</h2>
    <p>Touchstone holds it against the exact packages installed, then runs it. No model is the judge.</p>
    <p>Press <b>Verify</b>, or paste your own code. A whole chat answer works too.</p>
  </div>
{/if}

<style>
  .faded {
    opacity: 0.5;
  }
</style>
