import { isBuiltin } from '../../packages/node/builtin-names.ts';
import type { Stretch } from '../../pasted/stretches.ts';
import { packageInPin } from '../../workspace/packages.ts';
import { withEmptyStrings, type CheckedCode } from './checked-code.ts';
import { isCommand, type Checked, type Standing } from './standing.ts';

const FILE_OR_ADDRESS = /^(https?:\/\/\S+|[\w@./-]*\.([cm]?[jt]sx?|json|md|ya?ml|env|css|html|txt|py|toml))$/;
const DOTTED_NAME = /\.?(?<![\w$])[A-Za-z_$][\w$]*(?:\.[A-Za-z_$][\w$]*)*/g;
/** A name or a dotted path, with at most a call on plain names after it. */
const MENTION = /^(\.?[A-Za-z_$][\w$]*(?:\.[\w$]+)*)(\([\w$\s,.?…]*\))?$/;
/** One word that has nothing of an API's spelling about it, such as `options` or `UTC`. */
const PLAIN_WORD = /^([A-Z]?[a-z\d-]+|[A-Z\d:/ -]+)$/;
const KEYWORD =
  /^(string|number|boolean|bigint|symbol|object|any|unknown|never|void|null|undefined|true|false|try|catch|finally|throw|async|await|const|let|var|new|this|type|interface|class|function|return|import|export|default|require|if|else|for|of|in|while|typeof|as|Record|Partial)$/;

function occursIn(text: string, part: string) {
  const pattern = part
    .trim()
    .replace(/[^\w\s]/g, '\\$&')
    .replace(/\s+/g, '\\s*');
  return new RegExp(
    `${/^\w/.test(part) ? '(?<![\\w$])' : ''}${pattern}${/\w$/.test(part) ? '(?![\\w$])' : ''}`,
  ).test(text);
}

/** A keyword, or a built-in such as `setTimeout` or `JSON.stringify`, which this engine has too. */
function isOfLanguage(path: string) {
  const [first = '', member, more] = path.split('.');
  const owner: unknown = /[A-Z]|^(console|fetch)$/.test(first) && Reflect.get(globalThis, first);
  return KEYWORD.test(path) || (Boolean(owner) && !more && (!member || member in Object(owner)));
}

/** Whether the sentence says that the word is a part of an API. */
function isCalledApi(word: string, sentence: string) {
  const [before = '', after = ''] = sentence.split(`\`${word}\``);
  return (
    /\b(exports?|methods?|functions?|options?|call|use) $/i.test(before) ||
    /^ (method|function|option|export)/.test(after)
  );
}

/** `sentence` is the line that the span stands in. */
export async function standingOfSpan(
  { text, form }: Stretch,
  sentence: string,
  { code, names, stdout, versions, isReal }: Checked & CheckedCode,
): Promise<Standing> {
  const packages = versions.map((pin) => packageInPin(pin).name);
  const [first = ''] = text.split(/[./]/);
  const isOfCode = packages.includes(first) || (/^[\w$]+$/.test(first) && occursIn(names, `${first}.`));
  const isKnown = async (path: string) =>
    occursIn(names, path) || isOfLanguage(path) || isReal(path.replace(/^\./, ''));
  const [, path, call] = MENTION.exec(text) ?? [];

  // Without marks around it, a dotted word such as Node.js is code only if it begins with a name from the code.
  if (form === 'prose' && !text.includes('(') && path && !isOfCode) return 'told';
  if (
    isCommand(text) ||
    isBuiltin(text) ||
    packages.includes(packageInPin(text).name) ||
    occursIn(call ? names : code, text) ||
    occursIn(stdout, text) ||
    (FILE_OR_ADDRESS.test(text) && !isOfCode)
  )
    return 'told';
  if (path && (await isKnown(path))) return 'told';
  if (PLAIN_WORD.test(text)) return isCalledApi(text, sentence) ? 'unchecked' : 'harmless';
  if (path || /\)\s*\.|\b(import|require)\b/.test(text)) return 'unchecked';
  // Such as a type, a literal or a call with other values: it names nothing new.
  const used = withEmptyStrings(text).match(DOTTED_NAME) ?? [];
  for (const name of used) if (!(await isKnown(name))) return 'unchecked';
  return used.length ? 'harmless' : 'told';
}
