import type { Plugin } from 'vite';

const between = (text: string, start: string, end: string) => {
  const [from, to] = [text.indexOf(start), text.indexOf(end)];
  if (from < 0 || to < from)
    throw new Error(`TypeScript's bundle has no "${start}" before "${end}" in this version.`);
  return text.slice(from, to);
};

/**
 * TypeScript's bundle is one function, in which a bundler can drop nothing, and every start parses all of it. As an ES
 * module it loses its language server, code fixes and refactorings, which nothing here calls.
 */
export const leanTypeScript = (): Plugin => ({
  name: 'touchstone:lean-typescript',
  apply: 'build',
  transform: {
    filter: { id: /\/node_modules\/typescript\/lib\/typescript\.js$/ },
    handler(bundle) {
      const table = between(bundle, '__export(typescript_exports', 'module.exports = __toCommonJS');
      const exported = [...table.matchAll(/(\w+): \(\) => (\w+)/g)].filter(([, name]) => name !== 'server');
      const code = [
        between(bundle, 'var __defProp', 'var typescript_exports'),
        between(bundle, '// src/compiler/corePublic.ts', '// Annotate the CommonJS').replace(
          /^(registerCodeFix|registerRefactor|__export(?=\(ts_(server\w*|exports\d)))\(/gm,
          '/* @__PURE__ */ $&',
        ),
        `export default { ${exported.map(([, name, local]) => `${name}: ${local}`).join(', ')} };`,
      ];
      return { code: code.join('\n'), map: null };
    },
  },
});
