<script lang="ts">
  import type { Language } from '../../core/language.ts';
  import type { Description } from '../../symbols/description.ts';
  import { languagesOf, TOOLS_OF } from '../../workspace/languages.ts';
  import Markdown from '../parts/Markdown.svelte';
  import Notice from '../parts/Notice.svelte';
  import { Operation } from '../state/operation.svelte.ts';
  import type { Playground } from '../state/playground.svelte.ts';

  let {
    description,
    language = 'typescript',
    playground,
  }: { description: Description; language?: Language; playground: Playground } = $props();
  const { name, deprecated, signatures, docs, parameters, members, example, exampleFrom } =
    $derived(description);
  const inserting = new Operation<string>();

  const insert = () =>
    inserting.start(async () => {
      const { codePath: path, editor, target, workspace } = playground;
      if (!path || !editor) throw new Error('There is no file of code to put the import in. Add one with +.');
      if (!languagesOf(playground.setting, { path }).includes(language))
        throw new Error(
          `${path} is in another language. Open a ${language === 'python' ? '.py' : '.ts'} file, or add one with +.`,
        );
      playground.path = path;
      const text = playground.setting.files[path];
      const { edits, writtenAs } = await TOOLS_OF[language].importEdits(
        workspace,
        { path, target },
        editor.cursorLine(),
        description,
      );
      if (writtenAs) return `${path} already imports it, as ${writtenAs}.`;
      if (playground.path !== path || playground.setting.files[path] !== text)
        throw new Error(`${path} changed meanwhile, so nothing was inserted. Press the button again.`);
      editor.apply(edits);
      return `Imported in ${path}.`;
    });
</script>

{#snippet lines(title: string, texts: string[] = [])}
  {#if texts.length}
    <h3>{title}</h3>
    {#each texts as text, at (at)}<pre>{text}</pre>{/each}
  {/if}
{/snippet}

<article class="card stack">
  <code><b>{name}</b></code>
  <Notice tone="warning" text={deprecated === undefined ? undefined : `Deprecated. ${deprecated}`} />
  {#if docs}<Markdown text={docs} />{/if}
  {@render lines('Import', [description.import])}
  <div><button onclick={insert}>Insert import</button></div>
  <Notice text={inserting.error} />
  {#if inserting.value}<p class="soft" role="status">{inserting.value}</p>{/if}
  {@render lines('Signatures', signatures)}
  {#each parameters ?? [] as parameter, at (at)}{@render lines(
      `Options of ${parameter.name}`,
      parameter.options,
    )}{/each}
  {@render lines('Members', members)}
  {#if example}<h3>Example</h3>
    {#if exampleFrom}<p class="soft">From the package's {exampleFrom}</p>
      <pre>{example}</pre>{:else}<Markdown
        text={example.includes('```') ? example : `~~~\n${example}\n~~~`}
      />{/if}{/if}
</article>
