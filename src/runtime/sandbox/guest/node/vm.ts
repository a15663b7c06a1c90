import { parse } from 'acorn';
import { invalidType } from '../errors.ts';
import { noteGap } from '../gaps.ts';
import { native } from '../native.ts';

// A worker cannot make a second realm. A context here is a scope that offers the context's object and
// the language's own globals, so `instanceof` across contexts is true where Node's is false.

type Context = Record<PropertyKey, unknown>;
type Options = string | { filename?: string; timeout?: number };

const LANGUAGE =
  /^(Object|Function|Array|String|Number|Boolean|Symbol|BigInt|Math|JSON|Date|RegExp|Promise|Proxy|Reflect|Intl|Iterator|Atomics|WebAssembly|DataView|(Shared)?ArrayBuffer|(Weak)?(Map|Set|Ref)|\w*Error|\w+\d+\w*Array|parseInt|parseFloat|isNaN|isFinite|(de|en)codeURI(Component)?|(un)?escape|NaN|Infinity|undefined|eval)$/;

/** Each context's top-level `let`, `const` and `class`, which are not properties of its object. */
const lexicals = new WeakMap<object, Context>();
const enter = native.evaluate('(function(__scope,__code){with(__scope)return eval(__code)})') as (
  this: object,
  scope: object,
  code: string,
) => unknown;

function createContext(context: Context = {}) {
  if (!lexicals.has(context)) lexicals.set(context, Object.create(null));
  return context;
}

/** Declarations become assignments, which the scope passes on to the context. */
function asAssignments(code: string, declared: Context) {
  let hoisted = '';
  for (const node of parse(code, { ecmaVersion: 'latest' }).body.toReversed()) {
    if (node.type === 'FunctionDeclaration') hoisted += `this.${node.id.name}=${node.id.name};`;
    if (node.type === 'ClassDeclaration') {
      declared[node.id.name] = undefined;
      code = `${code.slice(0, node.start)}var ${node.id.name}=${code.slice(node.start, node.end)};${code.slice(node.end)}`;
    }
    if (node.type !== 'VariableDeclaration' || node.kind === 'var') continue;
    for (const { id } of node.declarations) if (id.type === 'Identifier') declared[id.name] = undefined;
    code = `${code.slice(0, node.start)}var${code.slice(node.start + node.kind.length)}`;
  }
  return hoisted ? `${hoisted}void 0;${code}` : code;
}

function noteTimeout(code: string, options?: Options) {
  if (typeof options === 'object' && options.timeout && /\b(while|for)\b/.test(code)) noteGap("vm's timeout");
}

function runInContext(code: string, context: Context, options?: Options) {
  const declared = lexicals.get(context);
  if (!declared) throw invalidType('contextifiedObject', 'an vm.Context', context);
  noteTimeout(code, options);
  const self: Context = new Proxy(context, {
    get: (_context, key) => read(key),
    has: (_context, key) => known(key),
  });
  const known = (key: PropertyKey) =>
    key in context || key in declared || key === 'globalThis' || LANGUAGE.test(String(key));
  const read = (key: PropertyKey) =>
    key in declared
      ? declared[key]
      : key in context
        ? context[key]
        : key === 'globalThis'
          ? self
          : known(key)
            ? Reflect.get(globalThis, key)
            : undefined;
  const scope = new Proxy(context, {
    has: (_context, key) => key !== '__code' && key !== 'eval',
    set: (_context, key, value) => Reflect.set(key in declared ? declared : context, key, value),
    get(_context, key) {
      const name = String(key).replace(/\W/g, '\\$&');
      // A scope cannot tell `typeof x` from `x`, but the source can.
      if (
        typeof key === 'symbol' ||
        known(key) ||
        new RegExp(`\\b(typeof[\\s(]+|var\\s+)${name}\\b`).test(code)
      )
        return read(key);
      throw new ReferenceError(`${key} is not defined`);
    },
  });
  return enter.call(self, scope, asAssignments(code, declared));
}

const runInNewContext = (code: string, context?: Context, options?: Options) =>
  runInContext(code, createContext(context), options);
const runInThisContext = (code: string, options?: Options): unknown => (
  noteTimeout(code, options),
  native.evaluate(code)
);

class Script {
  readonly #code: string;

  constructor(code: string) {
    // Compiles without running, so that a syntax error is thrown here.
    void new Function(code);
    this.#code = code;
  }
  runInContext(context: Context, options?: Options) {
    return runInContext(this.#code, context, options);
  }
  runInNewContext(context?: Context, options?: Options) {
    return runInNewContext(this.#code, context, options);
  }
  runInThisContext(options?: Options) {
    return runInThisContext(this.#code, options);
  }
}

export default {
  ...{ Script, createContext, runInContext, runInNewContext, runInThisContext },
  createScript: (code: string) => new Script(code),
  isContext: (context: object) => lexicals.has(context),
  compileFunction(
    code: string,
    parameters: string[] = [],
    { parsingContext }: { parsingContext?: Context } = {},
  ) {
    const source = `(function (${parameters.join(', ')}) {\n${code}\n})`;
    return parsingContext ? runInContext(source, parsingContext) : runInThisContext(source);
  },
};
