<script lang="ts">
  import type { EventOf } from '../../agent/events.ts';
  import FindingCard from '../parts/FindingCard.svelte';
  import Markdown from '../parts/Markdown.svelte';
  import VerdictBanner from '../parts/VerdictBanner.svelte';

  interface Props {
    event: EventOf<'verdict'>;
    /** The verdict was not reached on this page. */
    recorded: boolean;
    onOpen(): void;
  }
  let { event, recorded, onOpen }: Props = $props();
  const { verdict, versions, findings, code, stdout, mended, blocks = [] } = $derived(event);
  const isPartial = $derived(blocks.some((block) => block.verdict === 'not-checked'));
  const detail = $derived.by(() => {
    if (!code) return 'This answer has no code that could be checked.';
    const subject = `${mended ? 'the corrected' : 'this'} answer, with ${versions.join(', ') || 'no packages'}`;
    return isPartial
      ? `Not all of the answer could be checked. The list below shows each part of ${subject}.`
      : `The code in ${subject}.`;
  });
</script>

{#if mended}
  <section class="card stack" aria-label="Corrected answer">
    <h3>Touchstone corrected the answer</h3>
    {#each mended.findings as { message }, at (at)}<p class="soft">{message}</p>{/each}
    <Markdown text={mended.answer} />
  </section>
{/if}
<VerdictBanner {verdict} {recorded} {detail} />
{#if blocks.length > 1 || isPartial}
  <ul class="card stack" aria-label="Parts of the answer">
    {#each blocks as block, at (at)}
      <li class="row">
        <code class="grow clipped" title={block.text}>{block.text}</code>
        <b class={['toned', block.verdict === 'not-checked' ? 'warning' : block.verdict]}>
          {block.verdict.replace('-', ' ')}
        </b>
      </li>
    {/each}
  </ul>
{/if}
{#each code ? findings.filter(({ kind }) => kind !== 'unchecked-code') : [] as finding, at (at)}
  <FindingCard {finding} />
{/each}
{#if stdout}<pre class="card well">{stdout}</pre>{/if}
{#if code}<div><button onclick={onOpen}>Open in the editor</button></div>{/if}

<style>
  ul {
    margin: 0;
  }
  b {
    white-space: nowrap;
  }
</style>
