<script lang="ts">
  import { endpointOf } from '../../../runtime/route-matching.ts';
  import type { ShownRequest } from '../../../tools/fit-run.ts';

  const AT_FIRST = 20;

  let { requests, onAdd }: { requests: ShownRequest[]; onAdd?: (request: ShownRequest) => void } = $props();
  let showsAll = $state(false);
  const shown = $derived(
    showsAll
      ? requests
      : requests.filter(({ status }, at) => at < AT_FIRST || !status).slice(0, AT_FIRST * 2),
  );
</script>

<section class="stack" aria-label="Requests">
  <h3>Requests</h3>
  <ul class="card stack">
    {#each shown as request, at (at)}
      {const { method, url, body, status, times } = $derived(request)}
      <li>
        <div class="row">
          <code class="grow"><b>{method}</b> {url}{times ? ` (${times} times)` : ''}</code>
          {#if status}
            <span class="soft">{status}</span>
          {:else if onAdd}
            <button aria-label="Add a reply to {endpointOf(request)}" onclick={() => onAdd(request)}>
              Add a reply
            </button>
          {:else}
            <span class="toned warning">No reply</span>
          {/if}
        </div>
        {#if body}
          <details open={requests.length <= 3}>
            <summary class="soft">What it sent</summary>
            <pre class="card well">{body}</pre>
          </details>
        {/if}
      </li>
    {/each}
  </ul>
  {#if shown.length < requests.length}
    <div><button onclick={() => (showsAll = true)}>Show all {requests.length}</button></div>
  {/if}
</section>

<style>
  ul {
    margin: 0;
  }
</style>
