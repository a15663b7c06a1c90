import type { InspectOptions } from 'node:util';
import { noteGap } from '../gaps.ts';
import { hide, inspectCustom } from '../plumbing.ts';

type Inspect = (value: unknown, options: InspectOptions) => string;

function describe<T extends object>(
  Class: { prototype: T; name: string },
  print: (value: T, show: (part: unknown) => string) => string,
) {
  const { [inspectCustom]: method } = {
    [inspectCustom](this: T, depth: number, options: InspectOptions, inspect: Inspect) {
      if (depth < 0) return `[${Class.name}]`;
      const nested = { ...options, depth: options.depth === null ? null : depth };
      return print(this, (part) => inspect(part, nested));
    },
  };
  hide(Class.prototype, inspectCustom, method);
}

function describeBy<T extends object>(Class: { prototype: T; name: string }, keys: string) {
  describe(Class, (value, show) => {
    // An instance of a class with the same name, so that lines break where Node's do.
    const { name } = value.constructor;
    const { [name]: Named } = { [name]: class {} };
    const fields = keys.split(' ').map((key) => [key, value[key as keyof T]]);
    return show(Object.assign(new Named!(), Object.fromEntries(fields)));
  });
}

/** Node prints web objects by their contents, which in a browser are all behind getters. */
export function describeWebObjects() {
  describeBy(
    URL,
    'href origin protocol username password host hostname port pathname search searchParams hash',
  );
  describeBy(Blob, 'size type');
  describeBy(File, 'size type name lastModified');
  describeBy(AbortController, 'signal');
  describeBy(AbortSignal, 'aborted');
  describeBy(Event, 'type defaultPrevented cancelable timeStamp');
  describeBy(CryptoKey, 'type extractable algorithm usages');
  describe(Headers, (headers, show) => `Headers ${show(Object.fromEntries(headers))}`);
  describe(URLSearchParams, (parameters, show) => {
    const pairs = [...parameters].map(([key, value]) => `${show(key)} => ${show(value)}`);
    if (pairs.join(', ').length > 80) return `URLSearchParams {\n  ${pairs.join(',\n  ')} }`;
    return pairs.length ? `URLSearchParams { ${pairs.join(', ')} }` : 'URLSearchParams {}';
  });
  const approximate = [
    Request,
    Response,
    FormData,
    ReadableStream,
    WritableStream,
    TransformStream,
    TextDecoder,
    TextEncoder,
  ];
  for (const Class of approximate as { prototype: object; name: string }[])
    describe(Class, () => (noteGap(`printing a ${Class.name}`), `${Class.name} {}`));

  // What these hold is visible only to the engine.
  const opaque = {
    "a promise's state": Promise.prototype,
    'a Map iterator': Object.getPrototypeOf(new Map().keys()) as object,
    'a URLSearchParams iterator': Object.getPrototypeOf(new URLSearchParams().keys()) as object,
    'a Set iterator': Object.getPrototypeOf(new Set().keys()) as object,
  };
  for (const [what, prototype] of Object.entries(opaque))
    hide(prototype, inspectCustom, function (this: object) {
      noteGap(`printing ${what}`);
      return this;
    });
}
