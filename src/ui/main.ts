import { mount } from 'svelte';
import { createWorkspace } from '../workspace/workspace.ts';
import App from './App.svelte';
import { EXAMPLES } from './examples.ts';
import { publicApi } from './host/api.ts';
import { createServices } from './host/services.ts';
import { loadSettings } from './host/settings.ts';
import { Playground } from './state/playground.svelte.ts';
import './theme.css';

const settings = loadSettings();
const services = createServices(settings);
Object.assign(window, { touchstone: publicApi(services) });

const playground = new Playground(createWorkspace(services, settings));
playground.load(EXAMPLES[0]!);
mount(App, { target: document.body, props: { playground } });
services.warmUp();
