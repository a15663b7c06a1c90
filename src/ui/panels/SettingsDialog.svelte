<script lang="ts">
  import { describeBoot } from '../../runtime/webcontainer/boot.ts';
  import { loadSettings, saveSettings } from '../host/settings.ts';
  import Dialog from '../parts/Dialog.svelte';
  import Notice from '../parts/Notice.svelte';
  import type { Playground } from '../state/playground.svelte.ts';
  import Diagnostics from './Diagnostics.svelte';
  import { wordsIn, policyFrom } from './policy-fields.ts';

  let { playground, onClose }: { playground: Playground; onClose: () => void } = $props();
  const { services, choice, policy } = $derived(playground.workspace);
  const bootState = $derived(services.boot.state);
  const saved = loadSettings();
  let { registry, pythonIndex, webContainersKey } = $state(saved);
  let runtime = $derived($choice);
  const rules = $state(wordsIn(saved.policy));
  let notice = $state<string>();

  function save(event: Event) {
    event.preventDefault();
    // A link's session is in the sandbox whatever was chosen, and that must not become the choice.
    const chosen = runtime === $choice ? {} : { runtime };
    playground.useRuntime(runtime);
    policy.set(policyFrom(rules));
    const atStart = {
      registry: registry.trim(),
      pythonIndex: pythonIndex.trim(),
      webContainersKey: webContainersKey.trim(),
    };
    if (!saveSettings({ ...atStart, ...chosen, policy: policy.get() }))
      notice =
        "The browser's storage is blocked or full. The runtime and the policy hold until this page closes.";
    else if (Object.entries(atStart).some(([key, value]) => value !== saved[key as keyof typeof atStart]))
      notice = 'Saved. The registry, the index and the key take effect when the page is reloaded.';
    else onClose();
  }
</script>

<Dialog title="Settings" {onClose}>
  <form class="stack wide" onsubmit={save}>
    <label>
      Runtime
      <select bind:value={runtime}>
        <option value="auto">Automatic: WebContainers once it is ready, the sandbox until then</option>
        <option value="sandbox">Sandbox: no network, starts at once</option>
        <option value="webcontainer">WebContainers: child processes and a network</option>
      </select>
    </label>
    <p class="soft">{describeBoot($bootState)}</p>
    <div class="row fields">
      <label>Registry <input type="url" placeholder="As npm is configured" bind:value={registry} /></label>
      <label>
        Python index <input type="url" placeholder="As pip is configured" bind:value={pythonIndex} />
      </label>
      <label>
        WebContainers API key <input placeholder="For commercial use" bind:value={webContainersKey} />
      </label>
    </div>
    <h3>Policy</h3>
    {#each [['packages', 'packages', '@scope/*'], ['builtins', 'built-ins', 'fs http']] as const as [key, noun, example] (key)}
      <div class="row fields">
        <label>Allow only these {noun} <input placeholder="All" bind:value={rules[key].allow} /></label>
        <label>
          Deny these {noun} <input placeholder="Such as {example}" bind:value={rules[key].deny} />
        </label>
      </div>
    {/each}
    <div><button class="primary">Save</button></div>
    <Notice tone="warning" text={notice} />
  </form>
  <Diagnostics {services} />
</Dialog>
