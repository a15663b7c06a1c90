<script lang="ts">
  import { clip } from '../../../core/text.ts';
  import { endpointOf } from '../../../runtime/route-matching.ts';
  import { AUTHOR_NAMES, type Route } from '../../../runtime/routes.ts';
  import { onSingleClick } from '../../parts/input-guards.ts';
  import type { Playground } from '../../state/playground.svelte.ts';
  import { createSurroundingsActions } from '../../state/surroundings-actions.ts';

  const SHOWN_CHARS = 3000;

  let { playground }: { playground: Playground } = $props();
  const { routes } = $derived(playground.surroundings);
  const { undos } = $derived(playground);
  /** The page's own bar for undoing lies behind the dialog. */
  let removal = $state.raw<typeof undos.latest>();

  function remove(gone: Route[], text: string) {
    undos.offer(text, createSurroundingsActions(playground.workspace).removeRoutes(gone));
    removal = undos.latest;
  }

  function shown({ headers = {}, json, text, base64 }: Route) {
    const lines = Object.entries(headers).map(([name, value]) => `${name}: ${value}\n`);
    const body = JSON.stringify(json, null, 2) ?? text ?? (base64 ? 'Binary data' : 'No body');
    return clip(`${lines.join('')}\n${body}`.trim(), SHOWN_CHARS);
  }
</script>

<section class="stack" aria-label="Saved replies">
  <div class="row">
    <h3 class="grow">Saved replies</h3>
    {#if routes.length > 1}
      <button class="link" onclick={() => remove(routes, `Removed ${routes.length} replies.`)}>
        Remove all
      </button>
    {/if}
  </div>
  <ul class="stack">
    {#each routes as route (route)}
      <li class="row">
        <details class="grow">
          <summary>
            <code>{endpointOf(route)}</code>
            <span class={route.by === 'agent' ? 'toned warning' : 'soft'}>
              {route.status}, from {route.by === 'user' ? 'you' : AUTHOR_NAMES[route.by ?? 'author']}
            </span>
          </summary>
          <pre class="card well">{shown(route)}</pre>
        </details>
        <button
          aria-label="Remove the reply to {endpointOf(route)}"
          onclick={onSingleClick(() => remove([route], `Removed the reply to ${endpointOf(route)}.`))}
        >
          Remove
        </button>
      </li>
    {:else}
      <li class="soft">None yet. Verify lists each request that has no reply, and offers to add one.</li>
    {/each}
  </ul>
  {#if removal && removal === undos.latest}
    <p class="soft" role="status">
      {removal.text} <button class="link" onclick={() => undos.undo()}>Undo</button>
    </p>
  {/if}
</section>

<style>
  ul {
    max-height: 240px;
    overflow: auto;
  }
  li {
    align-items: baseline;
  }
</style>
