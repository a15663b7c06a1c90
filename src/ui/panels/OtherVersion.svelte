<script lang="ts">
  import { printSpec } from '../../packages/spec.ts';
  import type { ValueOf } from '../../tools/table.ts';
  import { createWorkspace } from '../../workspace/workspace.ts';
  import Notice from '../parts/Notice.svelte';
  import VerdictBanner from '../parts/VerdictBanner.svelte';
  import { valueOf, WHOLE, type Playground, type Result } from '../state/playground.svelte.ts';
  import { Operation } from '../state/operation.svelte.ts';

  let { playground, result }: { playground: Playground; result: Result } = $props();
  const dependencies = $derived(result.setting.installation.dependencies);
  let dependency = $derived(dependencies[0]!);
  let range = $state('latest');
  const versions = new Operation<string[]>();
  const trying = new Operation<{ spec: string; sides: (ValueOf<'verify'> & { id: string })[] }>();

  /** In a copy of the workspace, so that the user's own packages stay as they are. */
  function submit(event: Event) {
    event.preventDefault();
    const { name: alias, aliasOf: name = alias, version } = dependency;
    const { services, choice, policy } = playground.workspace;
    void trying.start(async (signal) => {
      const copy = createWorkspace(services, { runtime: choice.get(), policy: policy.get() });
      copy.contents.replace(result.setting);
      const { installed } = await valueOf(
        copy,
        'install',
        { packages: [printSpec({ alias, name, range })] },
        { signal },
      );
      const other = await valueOf(
        copy,
        'verify',
        { path: result.path, target: result.chosenTarget, driftWaitMs: 0, ...WHOLE },
        { signal },
      );
      const taken = installed[0]!.version;
      const sides = [
        { ...result, id: `${alias}@${version}` },
        { ...other, id: `${alias}@${taken}` },
      ];
      return { spec: printSpec({ alias, name, range: taken }), sides };
    });
  }

  const loadVersions = () =>
    versions.start(() =>
      playground.workspace.services.packages.versions(dependency.aliasOf ?? dependency.name),
    );
</script>

<section class="stack" aria-label="Another version">
  <h3>Try on another version</h3>
  <form class="row" onsubmit={submit}>
    <select aria-label="Package to try" bind:value={dependency}>
      {#each dependencies as each (each.name)}<option value={each}>{each.name}</option>{/each}
    </select>
    <input
      class="grow"
      required
      aria-label="Version to try"
      list="versions"
      onfocus={loadVersions}
      bind:value={range}
    />
    <datalist id="versions">
      {#each versions.value?.filter((each) => !each.includes('-')).slice(0, 300) ?? [] as each (each)}<option
          value={each}
        ></option>{/each}
    </datalist>
    <button disabled={trying.busy}>{trying.busy ? 'Trying…' : 'Try'}</button>
  </form>
  <Notice text={trying.error} />
  {#if trying.value}
    {const { spec, sides } = $derived(trying.value)}
    <div class="sides" {@attach (element) => element.scrollIntoView({ block: 'nearest' })}>
      {#each sides as { id, verdict, findings, run }, at (at)}
        <div class="stack">
          <VerdictBanner {verdict} detail={id} />
          {#each findings.slice(0, 3) as { severity, message }, place (place)}<p
              class="soft toned {severity}"
            >
              {message}
            </p>{/each}
          {#if run?.stdout}<pre class="card well">{run.stdout}</pre>{/if}
          {#if at}<div>
              <button onclick={() => playground.installAndVerify(spec)}>Switch to it</button>
            </div>{/if}
        </div>
      {/each}
    </div>
  {/if}
</section>

<style>
  .sides {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(170px, 1fr));
    gap: 10px;
  }
</style>
