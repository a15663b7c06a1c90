<script lang="ts">
  import { secretsInVariable } from '../../../core/credentials.ts';
  import { onScreen } from '../../../core/failure.ts';
  import { printEnv, readEnv } from '../../../workspace/env-text.ts';
  import Notice from '../../parts/Notice.svelte';
  import type { Playground } from '../../state/playground.svelte.ts';
  import { createSurroundingsActions } from '../../state/surroundings-actions.ts';

  let { playground }: { playground: Playground } = $props();
  const { env } = $derived(playground.surroundings);
  const secret = $derived(Object.keys(env).filter((name) => secretsInVariable(name, env[name]!).length));

  function take(text: string) {
    playground.drafts.env = text;
    try {
      createSurroundingsActions(playground.workspace).setEnv(readEnv(text));
      playground.drafts.envProblem = undefined;
    } catch (error) {
      playground.drafts.envProblem = `${onScreen(error)} Runs keep the variables from before.`;
    }
  }
</script>

<section class="stack">
  <h3>Environment variables</h3>
  <textarea
    rows="4"
    aria-label="Environment variables"
    placeholder="API_KEY=any-made-up-key"
    spellcheck="false"
    autocomplete="off"
    value={playground.drafts.env ?? printEnv(env)}
    oninput={({ currentTarget }) => take(currentTarget.value)}></textarea>
  <Notice tone="warning" text={playground.drafts.envProblem} />
  <p class="soft" role="status">
    One NAME=value to a line, as in a .env file. The sandbox reaches no service, so a made-up key will do.
    {#if secret.length}
      <b>Taken for secret: {secret.join(', ')}.</b> Links, exports and agents get zeros in their place, and the
      other values as they are.
    {:else if Object.keys(env).length}
      None looks like a secret, so links and exports hold them as they are.
    {/if}
  </p>
</section>

<style>
  textarea {
    font: 12.5px/1.5 var(--mono);
  }
</style>
