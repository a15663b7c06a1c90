// embed.js. It is a classic script, because a module from another origin would need CORS headers.
import { embed, type EmbedOptions } from './client.ts';
import { defineElement } from './element.ts';

const app = new URL('.', (document.currentScript as HTMLScriptElement).src).href;

defineElement(app);
Object.assign(window, {
  Touchstone: {
    embed: (block: HTMLElement, options?: Partial<EmbedOptions>) => embed(block, { app, ...options }),
  },
});
