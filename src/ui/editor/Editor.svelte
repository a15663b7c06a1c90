<script lang="ts">
  import { untrack } from 'svelte';
  import { messageOf } from '../../core/failure.ts';
  import Notice from '../parts/Notice.svelte';
  import type { Playground } from '../state/playground.svelte.ts';

  let { playground, readOnly, fits }: { playground: Playground; readOnly?: boolean; fits?: boolean } =
    $props();
  let editor = $state.raw<{ sync(): void; dispose(): void }>();
  let problem = $state<string>();

  function attach(element: HTMLElement) {
    Promise.resolve(playground.workspace.services.rested)
      .then(() => import('./create-editor.ts'))
      .then(
        ({ createEditor }) =>
          (editor = element.isConnected
            ? createEditor(element, playground, {
                readOnly,
                fits,
                onRefusal: (message) => (problem = message),
              })
            : undefined),
      )
      .catch((error) => (problem = `The editor could not load (${messageOf(error)}). Reload the page.`));
    return () => editor?.dispose();
  }

  $effect(() => {
    const { path, setting, target, verifying, packages } = playground;
    void [editor, path, setting, target, verifying.value, packages.busy];
    untrack(() => editor?.sync());
  });
</script>

<Notice text={problem} />
<div class="editor" style:height={fits ? undefined : 0} {@attach attach}>
  {#if !editor}<pre>{playground.setting.files[playground.path]}</pre>{/if}
</div>

<style>
  .editor {
    flex: 1 1 auto;
    min-height: 0;
    overflow: hidden;
  }
  pre {
    padding: 12px 12px 12px 51px;
    font-size: 13.5px;
    line-height: 18px;
    color: var(--soft);
  }
</style>
