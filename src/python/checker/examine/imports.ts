import { basename } from 'pathe';
import { normalizedName, pinOf } from '../../environment.ts';
import { STANDARD_LIBRARY } from '../engine/file-system.ts';
import { rangeIn, type Session } from '../engine/session.ts';
import { ancestorsOf, dottedNameOf, is, type Node } from '../engine/syntax.ts';
import { memberOfModule } from '../facts/module-members.ts';
import { importedBy, sourceOf, submoduleOf, type Module } from '../facts/modules.ts';
import { isOwn, isStandard, supplierName, supplierOf } from '../facts/origin.ts';
import { textsOf, textsWith } from '../facts/spelling.ts';
import { movedCandidates, moduleCandidates, topModuleCandidates } from '../fixes/import-candidates.ts';
import { judgeTaking } from './attributes.ts';
import { endKeyOf, sightingAt, type Draft, type Examination } from './examination.ts';
import { guardOf, RAISES } from './guards.ts';

/** The last version of Python that had a module, if the one at hand is later. */
function lastPythonWith({ files, pythonVersion }: Session, module: string) {
  const last = new RegExp(`^${module}: *[\\d.]+-(3\\.\\d+)`, 'm').exec(
    files.read(`${STANDARD_LIBRARY}/VERSIONS`)!,
  )?.[1];
  return last && Number(last.slice(2)) < Number(pythonVersion.slice(2)) ? last : undefined;
}

/** Whether a package may answer for a module that is no file, as `six.moves` does. */
function mayBeMade(session: Session, parent: Module, name: string) {
  const distribution = supplierOf(session, parent.name);
  if (!parent.path || /__path__/.test(sourceOf(session, parent.path)?.text ?? ''))
    return parent.path !== undefined;
  if (isStandard(parent.path)) return session.fileAt(parent.path)?.symbols.has(name) === true;
  const makers = textsWith(
    session,
    [distribution ?? 'own'],
    'sys.m',
    /sys\.meta_path|sys\.modules\[[^\n]*\]\s*=[^=]/,
  );
  const isSmall =
    textsOf(session, distribution ?? 'own').filter(({ path }) =>
      path.startsWith(parent.path!.replace(/__init__.*/, '')),
    ).length <= 2;
  return makers.some(({ text }) => isSmall || new RegExp(`['".]${name}\\b`).test(text));
}

/** What to say of a module at the top that is not there. */
function draftOfTop(examination: Examination, node: Node<'ModuleName'>): Omit<Draft, 'node'> | undefined {
  const { session, isInPlace } = examination;
  const [symbol, name] = [dottedNameOf(node), node.d.nameParts[0]!.d.value];
  const namesake = session.installed.find(
    (each) =>
      !each.stubsFor && [each.name, ...each.modules.map(normalizedName)].includes(normalizedName(name)),
  );
  if (namesake?.modules.length)
    return {
      kind: 'unknown-subpath',
      facts: { symbol: name, owner: pinOf(namesake), detail: 'Python' },
      candidates: () => topModuleCandidates(node, namesake),
    };
  // A project may put any of its folders on the path as it starts.
  const isSomewhere = textsOf(session, 'own').some(
    ({ path }) => basename(path).replace(/\.pyi?$/, '') === name || path.includes(`/${name}/`),
  );
  if (isInPlace && isSomewhere) return undefined;
  const last = lastPythonWith(session, name);
  if (last && !isInPlace)
    return {
      kind: 'unknown-subpath',
      facts: { symbol: name, owner: `Python ${session.pythonVersion}`, detail: `code written for ${last}` },
    };
  return { kind: 'not-installed', facts: { symbol: name, detail: symbol }, install: name };
}

/** Gives the module, or tells why there is none. */
function examineModule(examination: Examination, node: Node<'ModuleName'>, statement: Node) {
  const { session, file, drafts, uses, fragment } = examination;
  const { nameParts, leadingDots } = node.d;
  const symbol = '.'.repeat(leadingDots) + dottedNameOf(node);
  const use = { ...rangeIn(file, node), symbol, end: endKeyOf(examination, statement) };
  const found = importedBy(session, node);
  if (found) {
    uses.push({ ...use, isDeclared: true, counts: found.path !== undefined && !isOwn(session, found.path) });
    return found;
  }
  const known =
    nameParts.findLastIndex((_part, at) => at < nameParts.length - 1 && importedBy(session, node, at + 1)) +
    1;
  const parent = known ? importedBy(session, node, known) : undefined;
  const name = nameParts[known]?.d.value ?? '';
  const sighting = sightingAt(
    examination,
    'module',
    nameParts
      .slice(0, known + 1)
      .map(({ d }) => d.value)
      .join('.'),
    node,
  );
  const guard = guardOf(examination, statement, RAISES.import, name);
  const isForTypes = ancestorsOf(node).some(
    (each) => is(each, 'If') && /TYPE_CHECKING/.test(session.textOf(each.d.testExpr)),
  );
  if (guard === 'tested' && !sighting?.isUncaught) return undefined;

  const isLocal =
    leadingDots > 0 ||
    (parent && (parent.path ? isOwn(session, parent.path) : !supplierOf(session, parent.name)));
  if (isLocal) {
    // A build writes some of a project's modules, such as one with its version.
    const isCertain = fragment === false && !guard && !examination.isInPlace;
    drafts.push({
      kind: isCertain ? 'unknown-subpath' : 'missing-file',
      facts: { symbol, owner: 'The project', detail: 'Python' },
      node,
    });
  } else if (!parent) {
    const draft = draftOfTop(examination, node);
    if (draft && !(isForTypes && draft.install) && (!guard || draft.install))
      drafts.push({ ...draft, node: nameParts[0]! });
    if (draft?.kind === 'unknown-subpath')
      uses.push({ ...use, ...rangeIn(file, nameParts[0]!), counts: true });
  } else if (!parent.path) {
    // Other distributions add to a namespace package.
    const install = `${parent.name}.${name}`;
    drafts.push({ kind: 'not-installed', facts: { symbol: install, detail: symbol }, node, install });
  } else {
    uses.push({ ...use, counts: true, why: `${parent.name} may make it only at run time,` });
    if (sighting?.isUncaught || (!guard && (sighting || !mayBeMade(session, parent, name))))
      drafts.push({
        kind: 'unknown-subpath',
        facts: { symbol, owner: supplierName(session, parent.path) ?? parent.name, detail: 'Python' },
        node,
        lacking: supplierOf(session, parent.name)?.name,
        candidates: (clues) => moduleCandidates(session, node, parent, known, clues),
      });
  }
  return undefined;
}

export function examineImport(examination: Examination, statement: Node<'Import' | 'ImportFrom'>) {
  const { session, neighbours } = examination;
  if (is(statement, 'Import'))
    return statement.d.list.forEach(({ d }) => examineModule(examination, d.module, statement));
  const module = examineModule(examination, statement.d.module, statement);
  if (!module || module.name === '__future__') return;
  for (const imported of statement.d.imports) {
    const { name } = imported.d;
    const submodule = submoduleOf(session, module, name.d.value);
    const member = memberOfModule({ session, name: name.d.value, neighbours }, module);
    const isLocalFolder = module.path
      ? isOwn(session, module.path) && /__init__/.test(module.path)
      : !supplierOf(session, module.name);
    const isLeftOut = isLocalFolder && (examination.fragment !== false || examination.isInPlace);
    if (
      member.is !== 'found' &&
      !submodule &&
      (isLeftOut ||
        (!module.path && session.files.list(`${session.sites[0]}/${module.name.replaceAll('.', '/')}`)))
    ) {
      const symbol = `${module.name}.${name.d.value}`.replace(/^\./, '');
      if (
        (member.is === 'missing' || !module.path) &&
        !guardOf(examination, statement, RAISES.import, name.d.value)
      )
        examination.drafts.push(
          isLeftOut
            ? { kind: 'missing-file', facts: { symbol }, node: name }
            : { kind: 'not-installed', facts: { symbol }, node: name, install: symbol },
        );
      continue;
    }
    judgeTaking(examination, {
      name,
      holders: [module],
      lookup: member.is !== 'found' && submodule ? { is: 'found', path: submodule.path } : member,
      whole: statement,
      isImport: true,
      moreCandidates: () => movedCandidates(session, imported, module),
    });
  }
}
