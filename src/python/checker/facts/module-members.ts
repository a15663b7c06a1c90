import type { File } from '../engine/session.ts';
import { bindingsIn, descendants, is, type Node } from '../engine/syntax.ts';
import { outcomeOf } from './getattr.ts';
import { MADE, MISSING, OPEN, type Asking, type Lookup } from './lookup.ts';
import { importedBy, sourceOf, submoduleOf, type Module } from './modules.ts';
import { distributionAt, isLeftOutOfStub, isStandard, isStub, isTyped } from './origin.ts';
import { isSpelled, isTombstone, spelledAs, textsWith, type Body } from './spelling.ts';

const MAKES_GLOBALS =
  /\b(globals|locals|vars)\(\)(\[[^\n]*\]\s*=[^=]|\.(update|setdefault)\b)|[=(,]\s*(globals|locals|vars)\(\)\s*[,)\n]|\bexec\(|sys\.modules\[\s*__name__|\bglobal_enum\b|\b_convert_\(/;
const REPLACES_MODULES = /sys\.meta_path|sys\.modules\[[^\n]*\]\s*=[^=]|setattr\(\s*(sys\.modules|\w*mod)/;

const starImportsIn = ({ tree }: File) =>
  [...descendants(tree, (node) => is(node, 'StatementList', 'If', 'Try', 'Except', 'With', 'Suite'))].filter(
    (node) => is(node, 'ImportFrom') && node.d.isWildcardImport,
  ) as Node<'ImportFrom'>[];

/** Whether `import *` may bring the name into a file, where Pyright saw none do so. */
export function mayComeByStar(asking: Asking, file: File, seen = new Set<string>()): boolean {
  const { session, name } = asking;
  if (seen.has(file.path) || !file.text.includes('import *')) return false;
  seen.add(file.path);
  return starImportsIn(file).some(({ d }) => {
    const { path } = importedBy(session, d.module) ?? {};
    if (path && isStandard(path)) return session.fileAt(path)?.symbols.has(name);
    const source = sourceOf(session, path);
    // The stub of a compiled module may leave names out.
    if (!source) return true;
    const makesIt =
      MAKES_GLOBALS.test(source.text) && (seen.size === 1 || spelledAs(name, 'word').test(source.text));
    return bindingsIn(source.tree).has(name) || makesIt || mayComeByStar(asking, source, seen);
  });
}

/** Whether a module has an attribute. */
export function memberOfModule(asking: Asking, module: Module): Lookup {
  const { session, name, neighbours } = asking;
  const file = module.path === undefined ? undefined : session.fileAt(module.path);
  const symbol = file?.symbols.get(name) ?? module.loaded?.get(name);
  if (symbol && !symbol.isExternallyHidden()) return { is: 'found', symbol, path: file?.path };
  if (/^__\w+__$/.test(name) && name !== '__version__') return OPEN;
  // It is an attribute once anything has imported it.
  if (submoduleOf(session, module, name) || !file) return OPEN;
  if (isSpelled(session, neighbours, name, 'patched')) return OPEN;
  if (isLeftOutOfStub(session, file.path, name)) return MADE;
  if (isStandard(file.path)) return name.startsWith('_') || file.symbols.has('__getattr__') ? MADE : MISSING;

  const source = sourceOf(session, file.path);
  // Compiled code has only its stub to speak for it.
  if (!source) return symbol || name.startsWith('_') || file.symbols.has('__getattr__') ? MADE : MISSING;
  if (bindingsIn(source.tree).has(name)) return { is: 'found', symbol, path: source.path };
  if (new RegExp(`\\bglobal [\\w, ]*\\b${name}\\b`).test(source.text)) return OPEN;

  const bodies: Body[] = [distributionAt(session, file.path) ?? 'own'];
  const declaresAll = isTyped(session, file.path) && !(isStub(file.path) && file.symbols.has('__getattr__'));
  const isKnownWord = () => isSpelled(session, bodies, name, 'quoted', 'topLevel');
  const [hook] = bindingsIn(source.tree).get('__getattr__')?.slice(-1) ?? [];
  const outcome = hook && (is(hook, 'Function') ? outcomeOf(session, hook, name) : 'answers');
  const comesByStar = mayComeByStar(asking, source);
  if ((hook || comesByStar) && isTombstone(session, bodies, name)) return { is: 'gone' };
  if (
    outcome === 'answers' &&
    (!declaresAll || isKnownWord() || !/\braise\b|attach/.test(session.textOf(hook!.parent!)))
  )
    return MADE;
  if (outcome === 'data' && isSpelled(session, bodies, name, 'quoted')) return MADE;
  if (comesByStar && (!declaresAll || !isStub(file.path) || isSpelled(session, bodies, name, 'quoted')))
    return MADE;
  if (MAKES_GLOBALS.test(source.text) && (!declaresAll || spelledAs(name, 'quoted').test(source.text)))
    return MADE;
  const isReplaced = !declaresAll && textsWith(session, bodies, 'sys.m', REPLACES_MODULES).length > 0;
  return isReplaced && isKnownWord() ? MADE : MISSING;
}
