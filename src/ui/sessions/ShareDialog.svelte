<script lang="ts">
  import { untrack } from 'svelte';
  import { queryOf, type ViewOptions } from '../../embed/options.ts';
  import { LINK_CHARS, writeFragment } from '../../session/link.ts';
  import Dialog from '../parts/Dialog.svelte';
  import Notice from '../parts/Notice.svelte';
  import { Operation } from '../state/operation.svelte.ts';
  import type { Playground } from '../state/playground.svelte.ts';
  import { exportSession, shareable } from './export.ts';

  let { playground, onClose }: { playground: Playground; onClose: () => void } = $props();
  const sharing = new Operation<{ link?: string; bare?: string; copied?: boolean }>();
  const { link, bare, copied } = $derived(sharing.value ?? {});
  const { env, routes } = $derived(playground.surroundings);
  let transcript = $state(false);
  const view: ViewOptions = $state({ theme: 'auto', panes: 'both', autoRun: true });
  const FLAGS = [
    ['readOnly', 'Read-only'],
    ['clickToLoad', 'Load on a click'],
    ['autoRun', 'Verify on load'],
  ] as const;

  const copy = async (text: string) => navigator.clipboard.writeText(text).then(() => true);
  const addressOf = (page: string) => new URL(page, location.href).href.replaceAll('&', '&amp;');
  const html = $derived(
    `<iframe src="${addressOf(`embed.html?${queryOf(view)}${bare}`)}" title="Live example" width="100%" height="420" style="border:0" loading="lazy"></iframe>`,
  );

  $effect(() => {
    const options = { transcript };
    untrack(() =>
      sharing.start(async () => {
        const session = shareable(playground);
        const [fragment, bare] = await Promise.all([writeFragment(session, options), writeFragment(session)]);
        const link = fragment && new URL(`./${fragment}`, location.href).href;
        return { link, bare, copied: Boolean(link && (await copy(link).catch(() => false))) };
      }),
    );
  });
</script>

<Dialog title="Share" {onClose}>
  <Notice text={sharing.error} />
  {#if link}
    <input readonly aria-label="Link" value={link} onfocus={({ currentTarget }) => currentTarget.select()} />
    <p role="status">
      <b>{copied ? 'Copied.' : 'Copy it from here.'}</b>
      <span class="soft">
        {link.length} characters. It holds your files, fixtures and versions, and no server sees it.
        {#if routes.length}It also holds your saved replies.{/if}
        {#if Object.keys(env).length}Your variables go with it, with zeros for those that look secret.{/if}
      </span>
    </p>
  {/if}
  {#if playground.conversation.events.length}
    <label class="row">
      <input type="checkbox" bind:checked={transcript} /> Include the agent's transcript
    </label>
  {/if}
  {#if sharing.value && (!link || link.length > LINK_CHARS.comfortable)}
    <Notice
      tone="warning"
      text={!link
        ? 'This session is too large for a link. Send it as a file.'
        : link.length > LINK_CHARS.awkward
          ? 'Most chat apps will cut a link this long. Send a file instead.'
          : 'This is longer than a Discord message. A file always arrives whole.'}
    />
    <div><button onclick={() => exportSession(playground)}>Export as a file</button></div>
  {/if}

  {#if bare}
    <h3>Embed in a page</h3>
    <div class="row fields">
      <label>
        Theme <select bind:value={view.theme}>
          {#each ['auto', 'light', 'dark'] as each (each)}<option>{each}</option>{/each}
        </select>
      </label>
      <label>
        Panes <select bind:value={view.panes}>
          {#each ['both', 'code', 'result'] as each (each)}<option>{each}</option>{/each}
        </select>
      </label>
    </div>
    <div class="row wrap">
      {#each FLAGS as [key, title] (key)}<label class="row">
          <input type="checkbox" bind:checked={view[key]} />
          {title}
        </label>{/each}
    </div>
    <textarea
      readonly
      rows="3"
      aria-label="HTML"
      value={html}
      onfocus={({ currentTarget }) => currentTarget.select()}></textarea>
    <div class="row">
      <button onclick={() => copy(html)}>Copy the HTML</button>
      <a class="soft" href="embed-demo.html" target="_blank">Or make your own code blocks live</a>
    </div>
  {/if}
</Dialog>

<style>
  [readonly] {
    flex: none;
    font: 12.5px/1.5 var(--mono);
    word-break: break-all;
  }
</style>
