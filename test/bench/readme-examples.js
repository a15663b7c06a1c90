import { isBuiltin } from 'node:module';
import { splitSpecifier } from '../../src/packages/names.ts';
import { readPastedCode } from '../../src/pasted/code.ts';
import { specifiersIn } from '../../src/pasted/imports.ts';

const EXAMPLES_EACH = 10;
const IMPORT = /^(import\s[^;'"]*from\s*['"][^'"]+['"]|(const|let|var)\s[^=;]*=\s*require\([^)]*\).*);?/gm;

export async function readmeOf(workspace, name) {
  for (const file of ['README.md', 'readme.md', 'Readme.md', 'README.markdown']) {
    const read = await workspace.call('read_file', {
      path: `node_modules/${name}/${file}`,
      maxChars: 500_000,
    });
    if (read.ok) return read.value.content;
  }
  return '';
}

const packagesIn = (code) => specifiersIn(code).map((specifier) => splitSpecifier(specifier).name);

/** One statement for each name that the code imports, as `[name, statement]`. */
function importsIn(code) {
  return (code.match(IMPORT) ?? []).flatMap((statement) => {
    const [from] = specifiersIn(statement).map((specifier) => JSON.stringify(specifier));
    const [, whole, list = ''] = /^\w+\s+(?:type\s+)?(?:\* as )?([\w$]+)?[\s,]*(?:\{([^}]*)\})?/.exec(
      statement,
    );
    const isImport = statement.startsWith('import');
    const named = list
      .replace(/\/\/.*/g, '')
      .split(',')
      .map((each) => each.trim())
      .filter(Boolean);
    return [
      ...(whole ? [[whole, statement.replace(/,\s*\{[^}]*\}/, '')]] : []),
      ...named.map((each) => [
        each.split(/\W+/).at(-1),
        isImport ? `import { ${each} } from ${from};` : `const { ${each} } = require(${from});`,
      ]),
    ];
  });
}

/** A README imports once, so an example that uses a name which an earlier one imported is given that import. */
export function examplesIn(readme, name, installed) {
  const blocks = readPastedCode(readme).pieces.filter(({ language }) => language && language !== 'diff');
  const imported = new Map();
  const examples = blocks.map(({ text, language }) => {
    const own = new Map(importsIn(text));
    const has = (pattern, local) =>
      new RegExp(pattern.replaceAll('NAME', () => local.replaceAll('$', '\\$'))).test(text);
    const isNeeded = ([local]) =>
      !own.has(local) &&
      has('(^|[^\\w$.])NAME[(.`]|<NAME\\b', local) &&
      !has('\\b(const|let|var|function|class) NAME\\b|\\bNAME = ', local);
    const lines = /^\s*<(script|template)|^(vue|svelte|html)$/.test(/^[jt]/.test(language) ? text : language)
      ? []
      : [...imported].filter(isNeeded).map(([, line]) => line);
    for (const [local, line] of own) if (!imported.has(local)) imported.set(local, line);
    return [...lines, text].join('\n');
  });
  // Other names in a README are often made up, and those are not for the real registry to be asked about.
  const isAtHand = (other) => /^[.~]|^@\//.test(other) || isBuiltin(other) || installed.includes(other);
  return [...new Set(examples)]
    .filter((code) => packagesIn(code).includes(name) && packagesIn(code).every(isAtHand))
    .slice(0, EXAMPLES_EACH);
}
