import { createWorkspace } from 'touchstone/page';

/** `app` is the address where Touchstone is served. */
export async function verdictOn(app, packages, code) {
  const workspace = await createWorkspace({ app });
  await workspace.call('install', { packages });
  const observation = await workspace.call('verify', { code });
  await workspace.dispose();
  return observation.ok ? observation.value.verdict : observation.message;
}
