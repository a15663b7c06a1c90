<script lang="ts">
  import type { Wanted } from '../../../verify/contracts/replies.ts';
  import Dialog from '../../parts/Dialog.svelte';
  import type { Playground } from '../../state/playground.svelte.ts';
  import EnvForm from './EnvForm.svelte';
  import ReplyForm from './ReplyForm.svelte';
  import SavedRoutes from './SavedRoutes.svelte';

  interface Props {
    playground: Playground;
    /** The request to add a reply for. Without one, the dialog shows all that the session has. */
    request?: Wanted;
    /** `notice` is given when a reply to `request` was added. It may be empty. */
    onClose(notice?: string): void;
  }
  let { playground, request, onClose }: Props = $props();
</script>

<Dialog title={request ? 'Add a reply' : 'Variables and replies'} onClose={() => onClose()}>
  {#if request}
    <ReplyForm {playground} {request} onAdded={onClose} />
  {:else}
    <EnvForm {playground} />
    <SavedRoutes {playground} />
    <h3>Add replies</h3>
    <ReplyForm {playground} />
  {/if}
</Dialog>
