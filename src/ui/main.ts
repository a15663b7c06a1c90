import { mount } from 'svelte';
import { lazyService } from '../core/async.ts';
import { socketFrom } from '../remote/socket.ts';
import App from './App.svelte';
import { publicApi } from './host/api.ts';
import { putCallersFirst } from './host/callers-first.ts';
import { createServices } from './host/services.ts';
import { loadSettings } from './host/settings.ts';
import { pair } from './remote/pair.ts';
import { registerTools } from './remote/webmcp.ts';
import { Sessions } from './state/sessions.svelte.ts';
import './theme.css';

const services = createServices(loadSettings());
const warm = services.warmUp();
const callers = putCallersFirst();
const { rested } = callers;
Object.assign(window, { touchstone: publicApi(services, callers) });

const packages = lazyService(() => rested.then(() => services.packages));
const sessions = new Sessions({ ...services, packages, rested });
const socket = socketFrom(location, history);
const started = sessions.start();
if (socket) pair(socket, sessions, started);

void started.then(async () => {
  document.getElementById('shell')!.remove();
  mount(App, { target: document.body, props: { sessions } });
  void registerTools(sessions);
  // Keeping the app for offline use waits for the compiler, which it would otherwise slow down.
  await Promise.all([warm, rested]);
  if (import.meta.env.PROD && !socket) await navigator.serviceWorker?.register('sw.js').catch(() => {});
});
