// The embed has no agent, and reads neither the settings nor the saved sessions: a host page can reach none of them.
import { mount } from 'svelte';
import { messageOf, onScreen } from '../../core/failure.ts';
import { viewOptions } from '../../embed/protocol.ts';
import { newSession, parseSession, type Session } from '../../session/format.ts';
import { sessionFromExample } from '../../session/from-example.ts';
import { readFragment } from '../../session/link.ts';
import type { Policy } from '../../workspace/policy.ts';
import { createWorkspace } from '../../workspace/workspace.ts';
import { createServices } from '../host/services.ts';
import Notice from '../parts/Notice.svelte';
import { Playground } from '../state/playground.svelte.ts';
import '../theme.css';
import Embed from './Embed.svelte';
import { meetHost, type Host } from './host.ts';

const view = viewOptions.parse(Object.fromEntries(new URLSearchParams(location.search)));
const isFramed = parent !== window;
document.documentElement.dataset.theme = view.theme;

function show(session: Session, policy?: Policy, host?: Host) {
  const services = createServices({ registry: '', webContainersKey: '' });
  // Opened on its own, this is one more link: it runs nothing without a click, and only in the sandbox.
  const workspace = createWorkspace(services, { policy, runtime: 'sandbox' });
  const options = isFramed ? view : { ...view, autoRun: false, runtime: 'sandbox' as const };
  mount(Embed, {
    target: document.body,
    props: { playground: new Playground(workspace, session), view: options, host },
  });
}

let host: Host | undefined;
try {
  if (view.host && isFramed) {
    host = await meetHost(view.host);
    const { files, packages, language, policy } = host.given();
    show(parseSession(sessionFromExample('Embedded example', files, packages, language)), policy, host);
  } else {
    const link = await readFragment(location.hash);
    show(link?.session ?? newSession('Embedded example', { 'main.ts': '' }));
  }
} catch (error) {
  mount(Notice, { target: document.body, props: { text: onScreen(error) } });
  host?.emit('error', messageOf(error));
  host?.emit('height', 60);
}
