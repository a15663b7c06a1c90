<script lang="ts">
  import { printSpec, splitAtVersion } from '../../packages/spec.ts';
  import type { Finding, Verdict } from '../../verify/finding.ts';
  import { verifyOnOtherVersion } from '../../workspace/other-version.ts';
  import Notice from '../parts/Notice.svelte';
  import VerdictBanner from '../parts/VerdictBanner.svelte';
  import type { Based } from '../state/basis.ts';
  import type { Playground, Result } from '../state/playground.svelte.ts';
  import { Operation } from '../state/operation.svelte.ts';

  interface Side {
    verdict: Verdict;
    versions: string[];
    findings: Finding[];
    run?: { stdout: string };
  }

  let { playground, result }: { playground: Playground; result: Result } = $props();
  const { workspace } = $derived(playground);
  const declared = (alias: string) => playground.dependencies.find(({ name }) => name === alias);
  const aliases = $derived(
    result.versions.map((pin) => splitAtVersion(pin)[0]).filter((each) => !declared(each)?.private),
  );
  let chosen = $state('');
  let range = $state('latest');
  const alias = $derived(aliases.includes(chosen) ? chosen : aliases[0]!);
  const name = $derived(declared(alias)?.aliasOf ?? alias);
  const versions = new Operation<string[]>();
  const trying = new Operation<Based<{ alias: string; spec: string; sides: Side[] }>>();

  function submit(event: Event) {
    event.preventDefault();
    if (trying.busy) return trying.reset();
    const wanted = { alias, name, range: range.trim() };
    void trying.start(async (signal) => {
      const basis = await playground.settledBasis();
      const source = { path: result.path, target: basis.target };
      // Both sides must be about the code as it is now.
      const [own, other] = await Promise.all([
        playground.isCurrent(result) ? result : workspace.verify(source, { signal, driftWaitMs: 0 }),
        verifyOnOtherVersion(workspace, basis, source, wanted, signal),
      ]);
      return { basis, alias: wanted.alias, spec: printSpec(other.spec), sides: [own, other] };
    });
  }

  const ranOn = ({ versions }: Side, tried: string) =>
    versions.find((pin) => splitAtVersion(pin)[0] === tried) ?? `The code does not use ${tried}.`;

  const loadVersions = () => versions.start(() => workspace.services.packages.versions(name));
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
    {const { alias: tried, spec, sides } = $derived(trying.value)}
    <div class="sides" {@attach (element) => element.scrollIntoView({ block: 'nearest' })}>
      {#each sides as side, at (at)}
        {const { verdict, findings, run } = $derived(side)}
        <div class="stack">
          <VerdictBanner {verdict} detail={ranOn(side, tried)} />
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
