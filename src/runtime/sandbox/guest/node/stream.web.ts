import { namesOfBuiltin } from '../builtins.ts';

export default Object.fromEntries(
  namesOfBuiltin('stream/web').map((name) => [name, Reflect.get(globalThis, name)]),
);
