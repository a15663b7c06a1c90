<script lang="ts" module>
  import type { EventOf } from '../../agent/events.ts';

  export const gistOf = ({ input, observation }: EventOf<'call'>) =>
    observation.ok
      ? JSON.stringify(Object.values(input ?? {}))
          .slice(1, -1)
          .slice(0, 100)
      : observation.code;
</script>

<script lang="ts">
  import type { Snippet } from 'svelte';

  interface Props {
    title: string;
    /** Shown beside the title. */
    gist?: string;
    failed?: boolean;
    nested?: boolean;
    cost: string;
    step: { traceId: string; spanId: string };
    input: unknown;
    output?: unknown;
    children?: Snippet;
  }
  let { title, gist, failed, nested, cost, step, input, output, children }: Props = $props();
  let open = $state(false);
  const shown = (value: unknown) => (typeof value === 'string' ? value : JSON.stringify(value, null, 2));
</script>

<article class={['card stack', { error: failed, nested }]}>
  <details bind:open>
    <summary class="row">
      <code class="toned"><b>{title}</b></code>
      <span class="soft grow clipped">{gist}</span>
      <span class="soft cost">{cost}</span>
    </summary>
    {#if open}
      <div class="stack">
        <h3>Input</h3>
        <pre>{shown(input)}</pre>
        {#if output !== undefined}<h3>Output</h3>
          <pre>{shown(output)}</pre>{/if}
        <p class="soft">Trace {step.traceId}, span {step.spanId}</p>
      </div>
    {/if}
  </details>
  {@render children?.()}
</article>

<style>
  article {
    padding: 6px 10px;
  }
  .nested {
    margin-left: 18px;
  }
  summary::before {
    content: '▸';
    color: var(--soft);
  }
  [open] summary {
    margin-bottom: 8px;
    &::before {
      content: '▾';
    }
  }
  code,
  .cost {
    flex: none;
  }
</style>
