<script lang="ts">
  import type { Edit, Finding } from '../../verify/finding.ts';

  interface Props {
    finding: Finding;
    onReveal?: () => void;
    onEdit?: (edits: Edit[]) => void;
    onInstall?: (spec: string) => void;
  }
  let { finding, onReveal, onEdit, onInstall }: Props = $props();
  const isSure = $derived((finding.suggestions[0]?.confidence ?? 'possible') !== 'possible');
</script>

<article class="card stack {finding.severity}">
  <div class="row">
    <b class="kind grow">{finding.kind.replaceAll('-', ' ')}</b>
    {#if finding.line && onReveal}
      <button class="link" onclick={onReveal}>{finding.path ?? ''} line {finding.line}</button>
    {:else if finding.line}
      <span class="soft">{finding.path ?? ''} line {finding.line}</span>
    {/if}
  </div>
  <p>{finding.message}</p>
  {#if finding.quote}
    <blockquote>
      {finding.quote.text}
      <footer class="soft">{finding.quote.file}, {finding.quote.version}</footer>
    </blockquote>
  {/if}
  {#if finding.pending}<p class="soft" role="status">Looking in other versions…</p>{/if}
  {#if finding.install && onInstall}
    <div>
      <button class="primary" onclick={() => onInstall(finding.install!)}>
        Install {finding.install} and verify
      </button>
    </div>
  {/if}
  {#if finding.suggestions.length}
    <details open={!finding.install || isSure}>
      <summary class="soft">Real in the installed version</summary>
      {#each finding.suggestions as { name, signature, edits, confidence, why }, at (at)}
        <div class="row suggestion">
          <div class="grow">
            <code><b>{name === 'default' ? 'the default import' : name}</b></code>
            {#if why}<span class="soft"><b>{confidence}</b> · {why}</span>{/if}
            {#if signature}<pre class="soft">{signature}</pre>{/if}
          </div>
          {#if edits && onEdit}<button aria-label="Use {name}" onclick={() => onEdit(edits)}>Use</button>{/if}
        </div>
      {/each}
    </details>
  {/if}
</article>

<style>
  .kind {
    font-size: 12px;
    color: var(--tone);
  }
  .kind::first-letter {
    text-transform: uppercase;
  }
  blockquote {
    margin: 0;
    padding-left: 10px;
    border-left: 2px solid var(--line);
    overflow-wrap: anywhere;
  }
  .suggestion {
    margin-top: 8px;
  }
</style>
