import { printSession } from '../../session/format.ts';
import { withoutSecretVariables } from '../../session/without-secrets.ts';
import { download } from '../host/download.ts';
import { modelChoice } from '../state/model-choice.svelte.ts';
import type { Playground } from '../state/playground.svelte.ts';

/** The session as it may leave the browser. */
export function shareable(playground: Playground) {
  const session = withoutSecretVariables(playground.snapshot({ isToLeave: true }));
  const { lockfile, python, tarballs, setAsideTarballs, ...written } = session;
  // Hashes and archives hold no text of the user's, and would be damaged by a chance match.
  return { ...modelChoice.withoutKey(written), lockfile, python, tarballs, setAsideTarballs };
}

const fileNameOf = ({ name }: Playground) =>
  name
    .replace(/[^\p{L}\p{N}]+/gu, '-')
    .replace(/^-|-$/g, '')
    .slice(0, 60) || 'session';

export const exportSession = (playground: Playground) =>
  download(`${fileNameOf(playground)}.touchstone.json`, printSession(shareable(playground)));

export async function exportProject(playground: Playground) {
  const { projectZip } = await import('../../session/to-project.ts');
  await playground.workspace.contents.settled();
  const zip = await projectZip(shareable(playground), playground.workspace.services);
  download(`${fileNameOf(playground)}.zip`, zip as Uint8Array<ArrayBuffer>);
}
