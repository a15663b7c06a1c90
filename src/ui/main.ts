import './host/no-eval.ts';
import { mount } from 'svelte';
import App from './App.svelte';
import { publicApi } from './host/api.ts';
import { createServices } from './host/services.ts';
import { loadSettings } from './host/settings.ts';
import { Sessions } from './state/sessions.svelte.ts';
import './theme.css';

const services = createServices(loadSettings());
Object.assign(window, { touchstone: publicApi(services) });

const sessions = new Sessions(services);
void sessions.start().then(async () => {
  mount(App, { target: document.body, props: { sessions } });
  // Keeping the app for offline use waits for the compiler, which it would otherwise slow down.
  await services.warmUp();
  if (import.meta.env.PROD) await navigator.serviceWorker?.register('sw.js').catch(() => {});
});
