/** Firefox's stacks have no first line and read `name@place`. Node's printing, and our own, expect V8's form. */
export function useV8Stacks() {
  const { get, set } = Object.getOwnPropertyDescriptor(Error.prototype, 'stack') ?? {};
  if (!get) return;
  Object.defineProperty(Error.prototype, 'stack', {
    configurable: true,
    set,
    get(this: Error) {
      const frames = [...String(get.call(this)).matchAll(/^(.*?)@(.*)$/gm)].slice(0, 10);
      const lines = frames.map(([, name, place]) => `\n    at ${name ? `${name} (${place})` : place}`);
      return Error.prototype.toString.call(this) + lines.join('');
    },
  });
}
