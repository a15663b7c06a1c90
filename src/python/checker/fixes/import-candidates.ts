import { nameSimilarity } from '../../../symbols/similarity.ts';
import type { Clues } from '../../../verify/fixes/clues.ts';
import { weigh } from '../../../verify/fixes/weigh.ts';
import { mainFirst } from '../../packages/wheel/modules.ts';
import type { Installed } from '../../project.ts';
import type { Session } from '../engine/session.ts';
import { endOf, is, type Node } from '../engine/syntax.ts';
import { entriesOf } from '../facts/entries.ts';
import { signatureOf } from '../facts/printing.ts';
import { moduleNamed, submodulesOf, type Module } from '../facts/modules.ts';
import { isStandard, moduleNameOf, supplierOf } from '../facts/origin.ts';
import { textsSpelling, type Body } from '../facts/spelling.ts';
import { renaming, type Candidate } from './candidates.ts';

const MAX_HOMES = 12;

/** The public modules that offer a name, the nearest to the top first. They are of `near`'s distribution, or of its kin. */
export function homesOf(session: Session, name: string, near: Module) {
  const own = supplierOf(session, near.name);
  const family = own?.name.split('-')[0];
  const kin = session.installed.filter(
    (each) => each !== own && !each.stubsFor && each.name.split('-')[0] === family,
  );
  const bodies: Body[] = own ? [own, ...kin] : [near.path && isStandard(near.path) ? 'standard' : 'own'];
  const defining = textsSpelling(session, bodies, name, 'topLevel').map(({ path }) =>
    moduleNameOf(session, path),
  );
  const above = defining.flatMap((module) =>
    module.split('.').map((_part, at, parts) => parts.slice(0, at + 1).join('.')),
  );
  // The standard library defines much in private modules, and offers it from others.
  const inside =
    bodies[0] === 'standard' ? submodulesOf(session, near).map((each) => `${near.name}.${each}`) : [];
  return [...new Set([...inside, ...above])]
    .filter((module) => module !== near.name && !/(^|\.)_/.test(module))
    .sort(
      (a, b) =>
        Number(b.startsWith(near.name.split('.')[0]!)) - Number(a.startsWith(near.name.split('.')[0]!)) ||
        a.split('.').length - b.split('.').length,
    )
    .slice(0, MAX_HOMES + inside.length)
    .flatMap((module) => {
      const found = moduleNamed(session, module);
      const entry =
        found?.path &&
        entriesOf(session, found).find((each) => each.name === name && each.symbol && !each.isIncidental);
      return entry ? { module, entry } : [];
    });
}

/** The same name in another module. The others that the statement imports stay where they are. */
export function movedCandidates(session: Session, imported: Node<'ImportFromAs'>, from: Module): Candidate[] {
  const statement = imported.parent as Node<'ImportFrom'>;
  const others = statement.d.imports.filter((each) => each !== imported).map(session.textOf);
  const rest = others.length
    ? `; from ${session.textOf(statement.d.module)} import ${others.join(', ')}`
    : '';
  return homesOf(session, imported.d.name.d.value, from)
    .slice(0, 2)
    .map(({ module, entry }, at) => ({
      name: `${module}.${entry.name}`,
      score: 1.5 - at / 2,
      reason: 'moved',
      changes: [
        {
          start: statement.start,
          end: endOf(statement),
          text: `from ${module} import ${session.textOf(imported)}${rest}`,
        },
      ],
      signature: () => signatureOf(session, entry, 140),
    }));
}

/** The same name in a module inside the one that lacks it. */
export const candidatesBelow = (session: Session, node: Node<'Name'>, module: Module): Candidate[] =>
  homesOf(session, node.d.value, module)
    .filter(
      (home) =>
        home.module.startsWith(`${module.name}.`) && !/\.(v\d+|compat|deprecated)\b/.test(home.module),
    )
    .slice(0, 1)
    .map(({ module: home, entry }) => ({
      ...renaming(node, `${home.slice(module.name.length + 1)}.${entry.name}`),
      score: 1.1,
      reason: 'moved',
      signature: () => signatureOf(session, entry, 140),
    }));

/** The modules that may be meant by one that `parent` lacks. `known` parts of its name are real. */
export function moduleCandidates(
  session: Session,
  node: Node<'ModuleName'>,
  parent: Module,
  known: number,
  clues: Clues,
): Candidate[] {
  const written = node.d.nameParts[known]!.d.value;
  const wanted = is(node.parent, 'ImportFrom') ? node.parent.d.imports.map(({ d }) => d.name.d.value) : [];
  const offers = (module: string) => {
    const { symbols } = session.fileAt(moduleNamed(session, module)?.path ?? '') ?? {};
    return wanted.length > 0 && wanted.every((name) => symbols?.has(name));
  };
  const homes = wanted.length
    ? homesOf(session, wanted[0]!, { ...parent, name: `${parent.name}.${written}` }).map(
        ({ module }) => module,
      )
    : [];
  const siblings = submodulesOf(session, parent)
    .filter((name) => !name.startsWith('_'))
    .map((name) => `${parent.name}.${name}`);
  return [...new Set([...homes, ...siblings])].map((module) => {
    const similar = nameSimilarity(written, module.split('.').at(-1)!);
    const weighed = weigh(module, similar, { ...clues, former: undefined }, () => ({
      docs: '',
      parts: [],
      type: '',
    }));
    const isHome = (homes.includes(module) || similar > 0.5) && offers(module);
    return {
      ...renaming(node, module),
      ...weighed,
      ...(isHome && {
        score: weighed.score + 1 + 0.2 / module.split('.').length,
        reason: 'exports' as const,
      }),
    };
  });
}

/** The modules of a distribution whose own name was imported. */
export const topModuleCandidates = (node: Node<'ModuleName'>, { modules, name }: Installed): Candidate[] =>
  mainFirst(modules, name)
    .filter((module, at) => !at || !module.startsWith('_'))
    .map((module, at) => ({
      ...renaming(node.d.nameParts[0]!, module),
      score: 1 / (at + 1),
      reason: at ? 'listed' : 'usage',
    }));
