<script lang="ts">
  import { plural } from '../../core/text.ts';
  import type { ValueOf } from '../../tools/table.ts';
  import Notice from '../parts/Notice.svelte';
  import VerdictBanner from '../parts/VerdictBanner.svelte';

  interface Props {
    report: ValueOf<'check_contract'>;
    subject: string;
    /** Where the samples came from. */
    evidence: string;
    change?: string;
    onAllow?: (path: string) => void;
  }
  let { report, subject, evidence, change, onAllow }: Props = $props();

  const groups = $derived([
    {
      title: 'Phantom: declared, never seen',
      rows: report.phantom.map(({ path, of, note }) => ({
        path,
        text: `0 of ${of}${note ? `, ${note}` : ''}`,
      })),
    },
    {
      title: 'Mismatched',
      rows: report.mismatched.map(({ path, expected, got, count, sample }) => ({
        path,
        text: `wanted ${expected}, got ${got} (${plural(count, 'time')}, first in sample ${sample})`,
      })),
    },
    {
      title: 'Unconsumed: seen, not declared',
      rows: report.unconsumed.map(({ path, type, count }) => ({
        path,
        text: `${type}, ${plural(count, 'time')}`,
      })),
      canAllow: true,
    },
    {
      title: 'Always null',
      rows: report.alwaysNull.map(({ path, count, note }) => ({ path, text: note ?? plural(count, 'time') })),
    },
    { title: 'Allowed', rows: report.allowed.map(({ path, reason }) => ({ path, text: reason })) },
  ]);
</script>

<VerdictBanner
  verdict={report.verdict}
  detail="{subject}, compared with {plural(report.sampleCount, 'sample')} {evidence}."
  {change}
/>
<Notice tone="warning" text={report.notes.join('\n')} />
{#each groups.filter(({ rows }) => rows.length) as { title, rows, canAllow } (title)}
  <section class="card stack" aria-label={title}>
    <h3>{title}</h3>
    {#each rows as { path, text }, at (at)}
      <div class="row">
        <p class="grow">
          <code><b>{path || '(the whole sample)'}</b></code> <span class="soft">{text}</span>
        </p>
        {#if canAllow && onAllow}<button
            class="link"
            aria-label="Allow {path}"
            onclick={() => onAllow?.(path)}
          >
            Allow…
          </button>{/if}
      </div>
    {/each}
  </section>
{/each}
