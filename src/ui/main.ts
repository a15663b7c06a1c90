import { mount } from 'svelte';
import { socketFrom } from '../remote/socket.ts';
import App from './App.svelte';
import { publicApi } from './host/api.ts';
import { createServices } from './host/services.ts';
import { loadSettings } from './host/settings.ts';
import { pair } from './remote/pair.ts';
import { registerTools } from './remote/webmcp.ts';
import { Sessions } from './state/sessions.svelte.ts';
import './theme.css';

// In development a reload must load the compiler as it has just been edited.
const services = createServices(loadSettings(), { outlastsReload: import.meta.env.PROD });
const warm = services.warmUp();
Object.assign(window, { touchstone: publicApi(services) });

const sessions = new Sessions(services);
const socket = socketFrom(location, history);
const started = sessions.start();
if (socket) pair(socket, sessions, started);

void started.then(async () => {
  document.getElementById('shell')!.remove();
  mount(App, { target: document.body, props: { sessions } });
  void registerTools(sessions);
  // Keeping the app for offline use waits for the compiler, which it would otherwise slow down.
  await warm;
  if (import.meta.env.PROD && !socket) await navigator.serviceWorker?.register('sw.js').catch(() => {});
});
