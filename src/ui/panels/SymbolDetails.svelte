<script lang="ts">
  import type { Description } from '../../symbols/description.ts';
  import Notice from '../parts/Notice.svelte';

  let { description }: { description: Description } = $props();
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
  {#if docs}<p>{docs}</p>{/if}
  {@render lines('Import', [description.import])}
  {@render lines('Signatures', signatures)}
  {#each parameters ?? [] as parameter, at (at)}{@render lines(
      `Options of ${parameter.name}`,
      parameter.options,
    )}{/each}
  {@render lines('Members', members)}
  {@render lines('Example', example ? [example] : [])}
</article>
