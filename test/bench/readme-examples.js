import { isBuiltin } from 'node:module';
import { splitSpecifier } from '../../src/packages/names.ts';
import { readPastedCode } from '../../src/pasted/code.ts';
import { specifiersIn } from '../../src/pasted/imports.ts';

const EXAMPLES_EACH = 10;
const IMPORT = /^(import\s[^;'"]*from\s*['"][^'"]+['"]|(const|let|var)\s[^=;]*=\s*require\([^)]*\).*);?/gm;

export async function readmeOf(workspace, name) {
  for (const file of ['README.md', 'readme.md', 'Readme.md', 'README.markdown']) {
    const read = await workspace.call('read_file', { path: `node_modules/${name}/${file}`, maxChars: 500_000 });
    if (read.ok) return read.value.content;
  }
  return '';
}

const namesIn = (line) => line.replace(/^\w+|\bfrom\b[^]*|=[^]*|[\w$]+ as\b|[\w$]+:|\btype\b/g, '').match(/[\w$]+/g) ?? [];
const packagesIn = (code) => specifiersIn(code).map((specifier) => splitSpecifier(specifier).name);

/** A README imports once, so an example that uses a name which an earlier one imported is given that line. */
export function examplesIn(readme, name, installed) {
  const blocks = readPastedCode(readme)
    .pieces.filter(({ language }) => language && language !== 'diff')
    .map(({ text }) => text);
  const importsIt = (code) => packagesIn(code).includes(name);
  const whole = blocks.map((block, at) => {
    const earlier = blocks.slice(0, at).flatMap((other) => other.match(IMPORT) ?? []);
    const isUsed = (local) => new RegExp(`(^|[^\\w$.])${local.replaceAll('$', '\\$')}[(.]|<${local}\\b`).test(block);
    const line = earlier.filter(importsIt).findLast((each) => namesIn(each).some(isUsed));
    return importsIt(block) || !line ? block : `${line}\n${block}`;
  });
  // Other names in a README are often made up, and those are not for the real registry to be asked about.
  const isAtHand = (other) => /^[.~]|^@\//.test(other) || isBuiltin(other) || installed.includes(other);
  return [...new Set(whole)].filter((code) => importsIt(code) && packagesIn(code).every(isAtHand)).slice(0, EXAMPLES_EACH);
}
