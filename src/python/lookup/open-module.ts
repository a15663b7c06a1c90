import { Failure } from '../../core/failure.ts';
import { closestNames } from '../../symbols/similarity.ts';
import type { Session } from '../checker/engine/session.ts';
import { declarationOf, entriesOf, holdersAt, kindOf, type Entry } from '../checker/facts/entries.ts';
import { moduleNamed, submodulesOf, type Module } from '../checker/facts/modules.ts';
import { supplierOf } from '../checker/facts/origin.ts';
import { nameInRequirement, pinOf } from '../environment.ts';
import { mainFirst } from '../packages/wheel/modules.ts';

/** A search reads no more of a package's modules and classes than this. */
const [MAX_SUBMODULES, MAX_CLASSES] = [120, 400];

export type OpenModule = Module & { version: string };

/** The module of that name, or the main one of the distribution of that name. */
export function openModule(session: Session, given: string): OpenModule {
  const name = given.trim().replaceAll('/', '.');
  const distribution = session.installed.find(
    (each) => !each.stubsFor && each.name === nameInRequirement(name),
  );
  const [main] = distribution ? mainFirst(distribution.modules, distribution.name) : [];
  const module =
    (/^[\w.]+$/.test(name) ? moduleNamed(session, name) : undefined) ?? (main && moduleNamed(session, main));
  if (module)
    return { ...module, version: supplierOf(session, module.name)?.version ?? session.pythonVersion };
  const parent = name.includes('.') ? moduleNamed(session, name.replace(/\.[^.]*$/, '')) : undefined;
  const supplier = supplierOf(session, name);
  if (!parent && !supplier)
    throw Failure.advising('NOT_INSTALLED', `"${name}" is not installed.`, {
      tools: 'Call install first, with the language python.',
      screen: 'Add it under Packages.',
    });
  const closest = parent ? closestNames(name.split('.').at(-1)!, submodulesOf(session, parent)) : [];
  const advice = closest.length
    ? ` Closest: ${closest.map((each) => `${parent!.name}.${each}`).join(', ')}.`
    : '';
  throw new Failure(
    'SYMBOL_NOT_FOUND',
    `${supplier ? pinOf(supplier) : 'Python'} has no module "${name}".${advice}`,
  );
}

export const isPublic = ({ name, isIncidental }: Entry) => !isIncidental && !name.startsWith('_');

/** A name that a module leads to. `path` is from the module that it is imported from, which is `from` if that is another. */
export interface Reached {
  path: string;
  from?: string;
  entry: Entry;
}

export const membersOf = (session: Session, entry: Entry) =>
  holdersAt(session, entry)
    .flatMap((holder) => entriesOf(session, holder))
    .filter(isPublic);

/** A module's names, those of its public submodules, and the members of their classes. Each definition comes once. */
export function reachOf(session: Session, module: Module): Reached[] {
  const seen = new Set<unknown>();
  const isFirst = (entry: Entry) => {
    const identity = declarationOf(session, entry)?.node ?? entry;
    return !seen.has(identity) && Boolean(seen.add(identity));
  };
  const modules = [module];
  const names: Reached[] = [];
  for (const each of modules) {
    const entries = entriesOf(session, each).filter(isPublic);
    const from = each === module ? undefined : each.name;
    names.push(
      ...entries
        .filter((entry) => (isFirst(entry) || !from) && !(from && kindOf(session, entry) === 'module'))
        .map((entry) => ({ path: entry.name, from, entry })),
    );
    const inner = submodulesOf(session, each).filter(
      (name) => !/^(_|(tests?|testing|vendor\w*|conftest)$)/.test(name),
    );
    modules.push(
      ...inner
        .slice(0, MAX_SUBMODULES - modules.length)
        .flatMap((name) => moduleNamed(session, `${each.name}.${name}`) ?? []),
    );
  }
  const members = names
    .filter(({ entry }) => kindOf(session, entry) === 'class')
    .slice(0, MAX_CLASSES)
    .flatMap(({ path, from, entry }) =>
      membersOf(session, entry)
        .filter(isFirst)
        .map((member) => ({ path: `${path}.${member.name}`, from, entry: member })),
    );
  return [...names, ...members];
}
