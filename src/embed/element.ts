import { embed, type Embed, type EmbedOptions } from './client.ts';

/** Defines `<touchstone-example packages="a@1 b@2">`, which wraps a code block and has the options as attributes. */
export function defineElement(app: string) {
  class TouchstoneExample extends HTMLElement {
    embed?: Embed;

    connectedCallback() {
      this.style.display ||= 'block';
      // While the page is being parsed, the element has no children yet.
      if (document.readyState === 'loading') addEventListener('DOMContentLoaded', () => this.#start());
      else this.#start();
    }

    disconnectedCallback() {
      this.embed?.destroy();
      this.embed = undefined;
    }

    #start() {
      if (this.embed || !this.isConnected) return;
      if (!this.firstElementChild)
        this.replaceChildren(Object.assign(document.createElement('pre'), { textContent: this.textContent }));
      const text = (name: string) => this.getAttribute(name) ?? undefined;
      const flag = (name: string) => (this.hasAttribute(name) ? text(name) !== 'false' : undefined);
      this.embed = embed(this.querySelector('pre') ?? (this.firstElementChild as HTMLElement), {
        ...({
          theme: text('theme'),
          panes: text('panes'),
          runtime: text('runtime'),
          language: text('language'),
        } as Partial<EmbedOptions>),
        app: text('app') ?? app,
        // The comma of `name[a,b]>=1,<2` separates nothing.
        packages: text('packages')?.match(/(\[.*?\]|,(?=[<>=!])|[^\s,])+/g) ?? [],
        height: Number(text('height')) || undefined,
        readOnly: flag('read-only'),
        clickToLoad: flag('click-to-load'),
        autoRun: flag('auto-run'),
      });
      for (const type of ['ready', 'change', 'verdict'] as const)
        this.embed.on(type, (detail) => this.dispatchEvent(new CustomEvent(type, { detail })));
    }
  }
  if (!customElements.get('touchstone-example'))
    customElements.define('touchstone-example', TouchstoneExample);
}
