<script lang="ts">
  import type { TestResult } from '../../runtime/test-results.ts';

  let { tests }: { tests: TestResult[] } = $props();
</script>

<ul aria-label="Tests">
  {#each tests as { name, status }, at (at)}<li>{name}: {status}</li>{/each}
</ul>
