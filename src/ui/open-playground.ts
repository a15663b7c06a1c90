import { mount } from 'svelte';
import { lazyService } from '../core/async.ts';
import { socketFrom } from '../remote/socket.ts';
import type { Services } from '../workspace/services.ts';
import App from './App.svelte';
import { publicApi } from './host/api.ts';
import type { CallersFirst } from './host/callers-first.ts';
import type { PageCompiler } from './host/compiler.ts';
import { createServices } from './host/services.ts';
import { loadSettings } from './host/settings.ts';
import { pair } from './remote/pair.ts';
import { registerTools } from './remote/webmcp.ts';
import { Sessions } from './state/sessions.svelte.ts';

async function show(services: Services, warm: Promise<unknown>) {
  const sessions = new Sessions(services);
  const socket = socketFrom(location, history);
  const started = sessions.start();
  if (socket) pair(socket, sessions, started);
  await started;
  document.getElementById('shell')!.remove();
  mount(App, { target: document.body, props: { sessions } });
  void registerTools(sessions);
  // Keeping the app for offline use waits for the compiler, which it would otherwise slow down.
  await Promise.all([warm, services.rested]);
  if (import.meta.env.PROD && !socket) await navigator.serviceWorker?.register('sw.js').catch(() => {});
}

/** Shows the playground, and gives what `window.touchstone` offers. */
export function openPlayground(compiler: PageCompiler, callers: CallersFirst) {
  const services = createServices(loadSettings(), compiler);
  const warm = services.warmUp();
  const rested = callers.nextRest();
  // A person sees the controls at once. Only what is costly waits to see whether a program calls.
  const packages = lazyService(() => rested.then(() => services.packages));
  const boot = { ...services.boot, start: () => void rested.then(services.boot.start) };
  const shown = { ...services, packages, boot, rested };
  void Promise.resolve(callers.isCalling() && rested).then(() => show(shown, warm));
  return publicApi(services, callers);
}
