import type { Mount } from '../../../../symbols/setting/page.ts';
import { OUR_IMPORTER } from '../bundler/resolve.ts';
import { importModule } from '../modules/esm.ts';
import type { AnyFunction } from '../plumbing.ts';

type Exports = Record<string, AnyFunction>;

const load = (specifier: string) => importModule(specifier, OUR_IMPORTER) as Promise<Exports>;
/** Newer versions of a framework have the first module, and older ones only the second. */
const loadEither = (newer: string, older: string) => load(newer).catch(() => load(older));

/** The tags that the program defined, oldest first. */
const definedTags: string[] = [];

export function watchCustomElements() {
  const { define } = customElements;
  customElements.define = (tag, ...rest) =>
    void (define.call(customElements, tag, ...rest), definedTags.push(tag));
}

const MOUNTERS: Record<string, (component: never, target: HTMLElement) => Promise<unknown>> = {
  async react(component, target) {
    const [react, dom] = await Promise.all([load('react'), loadEither('react-dom/client', 'react-dom')]);
    const element = react.createElement!(component);
    return dom.createRoot ? dom.createRoot(target).render(element) : dom.render!(element, target);
  },
  async preact(component, target) {
    const { h, render } = await load('preact');
    return render!(h!(component, null), target);
  },
  async 'solid-js'(component, target) {
    const { render, createComponent } = await loadEither('@solidjs/web', 'solid-js/web');
    return render!(() => createComponent!(component, {}), target);
  },
  vue: async (component, target) => (await load('vue')).createApp!(component).mount(target),
  async svelte(component: new (options: object) => object, target) {
    const { mount } = await load('svelte');
    return mount ? mount(component, { target }) : new component({ target });
  },
  async lit(component: CustomElementConstructor | undefined, target) {
    const isElement = component?.prototype instanceof HTMLElement;
    if (isElement && !customElements.getName(component!)) customElements.define('default-export', component!);
    const tag = isElement ? customElements.getName(component!) : definedTags.at(-1);
    return tag && target.append(document.createElement(tag));
  },
};

export const mount = ({ framework, name }: Mount, exports: Record<string, unknown>, target: HTMLElement) =>
  MOUNTERS[framework]!(exports[name] as never, target);
