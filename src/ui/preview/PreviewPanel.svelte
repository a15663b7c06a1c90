<script lang="ts">
  import type { Playground } from '../state/playground.svelte.ts';

  let { playground }: { playground: Playground } = $props();
</script>

<p>{playground.path}</p>
