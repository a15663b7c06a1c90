<script lang="ts">
  import type { Finding, Verdict } from '../../verify/finding.ts';
  import { TOOLS_OF } from '../../workspace/languages.ts';
  import { verifyOnOtherVersion } from '../../workspace/other-version.ts';
  import { packageInPin } from '../../workspace/packages.ts';
  import Notice from '../parts/Notice.svelte';
  import VerdictBanner from '../parts/VerdictBanner.svelte';
  import type { Based } from '../state/basis.ts';
  import { Operation } from '../state/operation.svelte.ts';
  import type { Playground, Result } from '../state/playground.svelte.ts';

  interface Side {
    verdict: Verdict;
    versions: string[];
    findings: Finding[];
    run?: { stdout: string };
  }

  let { playground, result }: { playground: Playground; result: Result } = $props();
  const { workspace } = $derived(playground);
  const used = $derived(
    result.versions
      .map(packageInPin)
      .map((each) => ({
        ...playground.dependencies.find(
          ({ name, language }) => name === each.name && language === each.language,
        ),
        ...each,
      }))
      .filter((each) => !each.private),
  );
  const aliases = $derived([...new Set(used.map(({ name }) => name))]);
  let chosen = $state('');
  let range = $state('latest');
  const alias = $derived(aliases.includes(chosen) ? chosen : aliases[0]!);
  const tried = $derived(used.find(({ name }) => name === alias)!);
  const versions = new Operation<string[]>();
  const trying = new Operation<Based<{ alias: string; spec: string; sides: Side[] }>>();

  function submit(event: Event) {
    event.preventDefault();
    if (trying.busy) return trying.reset();
    const [wanted, typed] = [tried, range.trim()];
    void trying.start(async (signal) => {
      const basis = await playground.settledBasis();
      const source = { path: result.path, target: basis.target };
      // Both sides must be about the code as it is now.
      const [own, other] = await Promise.all([
        playground.isCurrent(result)
          ? result
          : workspace.during(signal).verify(source, { signal, driftWaitMs: 0 }),
        verifyOnOtherVersion(workspace, basis, source, wanted, typed, signal),
      ]);
      return { basis, alias: wanted.name, spec: other.spec, sides: [own, other] };
    });
  }

  const ranOn = ({ versions }: Side, name: string) =>
    versions.find((pin) => packageInPin(pin).name === name) ?? `The code does not use ${name}.`;

  const loadVersions = () =>
    versions.start(() => TOOLS_OF[tried.language].versions(workspace, tried.aliasOf ?? alias));
</script>

<section class="stack" aria-label="Another version" hidden={!aliases.length}>
  <h3>Try on another version</h3>
  <form class="row" onsubmit={submit}>
    <select
      aria-label="Package to try"
      bind:value={() => alias, (value) => ((chosen = value), versions.reset())}
    >
      {#each aliases as each (each)}<option>{each}</option>{/each}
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
    <button>{trying.busy ? 'Stop trying' : 'Try'}</button>
  </form>
  <Notice text={trying.error} />
  {#if trying.busy}
    <p class="soft" role="status">Installing and verifying…</p>
  {:else if playground.changeSince(trying.value)}
    <p class="soft">{playground.changeSince(trying.value)} since the last try. Press Try to compare anew.</p>
  {:else if trying.value}
    {const { alias: name, spec, sides } = $derived(trying.value)}
    <div class="sides" {@attach (element) => element.scrollIntoView({ block: 'nearest' })}>
      {#each sides as side, at (at)}
        {const { verdict, findings, run } = $derived(side)}
        <div class="stack">
          <VerdictBanner {verdict} detail={ranOn(side, name)} />
          {#each findings.slice(0, 3) as { severity, message }, place (place)}<p
              class="soft toned {severity}"
            >
              {message}
            </p>{/each}
          {#if run?.stdout}<pre class="card well">{run.stdout}</pre>{/if}
          {#if at}<div>
              <button onclick={() => playground.installAndVerify(spec, result.path)}>Switch to it</button>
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
