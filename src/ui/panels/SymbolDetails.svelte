<script lang="ts">
  import type { Description } from '../../symbols/description.ts';
  import Markdown from '../parts/Markdown.svelte';
  import Notice from '../parts/Notice.svelte';

  let { description, onInsert }: { description: Description; onInsert: (line: string) => void } = $props();
  const { name, deprecated, signatures, docs, parameters, members, example } = $derived(description);
</script>

{#snippet lines(title: string, texts: string[] = [])}
  {#if texts.length}
    <h3>{title}</h3>
    {#each texts as text, at (at)}<pre>{text}</pre>{/each}
  {/if}
{/snippet}

<article class="card stack">
  <code><b>{name}</b></code>
  <Notice tone="warning" text={deprecated === undefined ? undefined : `Deprecated. ${deprecated}`} />
  {#if docs}<Markdown text={docs} />{/if}
  {@render lines('Import', [description.import])}
  <div><button onclick={() => onInsert(description.import)}>Insert import</button></div>
  {@render lines('Signatures', signatures)}
  {#each parameters ?? [] as parameter, at (at)}{@render lines(
      `Options of ${parameter.name}`,
      parameter.options,
    )}{/each}
  {@render lines('Members', members)}
  {#if example}<h3>Example</h3>
    <Markdown text={example.includes('```') ? example : `~~~\n${example}\n~~~`} />{/if}
</article>
