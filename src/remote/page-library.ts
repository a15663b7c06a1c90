// `touchstone/page`: workspaces and embeds for a page of your own.
import { warnOfUnknownOptions } from '../core/unknown-options.ts';
import { embed } from '../embed/client.ts';
import type { Approve } from '../tools/tool.ts';
import type { Policy } from '../workspace/policy.ts';
import { agentTools } from './agent-tools.ts';

export { embed, type Embed, type EmbedOptions } from '../embed/client.ts';
export { defineElement } from '../embed/element.ts';
export { describeTools } from './agent-tools.ts';

const READY_MS = 30_000;

/** A workspace in a hidden frame of the Touchstone that is served at `app`. */
export async function createWorkspace(options: { app: string; policy?: Policy }) {
  const { app, policy } = options;
  warnOfUnknownOptions(options, ['app', 'policy']);
  const holder = document.body.appendChild(Object.assign(document.createElement('div'), { hidden: true }));
  const frame = embed(holder.appendChild(document.createElement('pre')), {
    app,
    policy,
    code: '',
    panes: 'result',
    autoRun: false,
  });
  const dispose = async () => (frame.destroy(), holder.remove());
  await new Promise((resolve, reject) => {
    frame.on('ready', resolve);
    frame.on('error', (message) => reject(new Error(message)));
    setTimeout(() => reject(new Error(`No Touchstone answered at ${app}. Check the address.`)), READY_MS);
  }).catch((error: unknown) => dispose().then(() => Promise.reject(error)));
  return {
    call: frame.call,
    tools: ({ approve }: { approve?: Approve } = {}) => agentTools(frame.callAsAgent, approve),
    dispose,
  };
}
