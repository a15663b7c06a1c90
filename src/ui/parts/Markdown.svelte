<!-- Text from packages and models. Each token becomes an element of ours, so HTML in it stays text. -->
<script lang="ts">
  import type { MarkedToken, Token } from 'marked';

  let { text }: { text: string } = $props();
  const library = import('marked');
</script>

{#snippet all(tokens: Token[] = [])}
  {#each tokens as MarkedToken[] as token, at (at)}
    {#if token.type === 'code'}<pre class="card well">{token.text}</pre>
    {:else if token.type === 'codespan'}<code>{token.text}</code>
    {:else if token.type === 'paragraph' || token.type === 'blockquote'}<div>{@render all(token.tokens)}</div>
    {:else if token.type === 'heading'}<div><b>{@render all(token.tokens)}</b></div>
    {:else if token.type === 'strong'}<b>{@render all(token.tokens)}</b>
    {:else if token.type === 'em'}<i>{@render all(token.tokens)}</i>
    {:else if token.type === 'link' && /^https?:\/\//i.test(token.href)}
      <a href={token.href} title={token.href} target="_blank" rel="noopener noreferrer">
        {@render all(token.tokens)}
      </a>
    {:else if token.type === 'list'}
      <svelte:element this={token.ordered ? 'ol' : 'ul'}>
        {#each token.items as item, place (place)}<li>{@render all(item.tokens)}</li>{/each}
      </svelte:element>
    {:else if token.type === 'text' && token.tokens}{@render all(token.tokens)}
    {:else if token.type === 'table'}<pre>{token.raw}</pre>
    {:else if token.type === 'escape'}{token.text}
    {:else}{token.raw}{/if}
  {/each}
{/snippet}

<div class="stack markdown">
  {#await library}<p>{text}</p>{:then { Lexer }}{@render all(
      Lexer.lex(text),
    )}{:catch}<pre>{text}</pre>{/await}
</div>

<style>
  .markdown {
    overflow-wrap: anywhere;
  }
  .markdown :global(:is(ol, ul)) {
    margin: 0;
    padding-left: 22px;
    list-style: revert;
  }
</style>
