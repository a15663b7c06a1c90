<script lang="ts">
  import { onScreen } from '../../core/failure.ts';
  import {
    CONTRACTS_FILE,
    contractsBesides,
    contractsIn,
    printContracts,
    saveContract,
    type SavedContract,
  } from '../../workspace/contracts.ts';
  import { onSingleClick } from '../parts/input-guards.ts';
  import Notice from '../parts/Notice.svelte';
  import type { Playground } from '../state/playground.svelte.ts';

  let { playground }: { playground: Playground } = $props();
  const { contracts = [], problem } = $derived.by(() => {
    try {
      return { contracts: contractsIn(playground.setting) };
    } catch (error) {
      return { problem: onScreen(error) };
    }
  });

  function remove(contract: SavedContract) {
    const { workspace, setting, undos } = playground;
    const others = contractsBesides(setting, contract);
    workspace.contents.changeFiles({ [CONTRACTS_FILE]: others.length ? printContracts(others) : undefined });
    undos.offer(`Removed the contract for ${contract.type}.`, () => saveContract(workspace, contract));
  }
</script>

<Notice text={problem} />
{#if contracts.length}
  <section class="stack" aria-label="Saved contracts">
    <h3>Saved contracts, which Doctor checks again</h3>
    {#each contracts as contract, at (at)}
      <div class="row">
        <p class="grow">
          <code><b>{contract.type}</b></code>
          <span class="soft">in {contract.path}, against {contract.fixtures.join(', ')}</span>
        </p>
        <button
          class="link"
          aria-label="Remove the contract for {contract.type}"
          onclick={onSingleClick(() => remove(contract))}
        >
          Remove
        </button>
      </div>
    {/each}
  </section>
{/if}
