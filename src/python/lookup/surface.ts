import { compare } from '@renovatebot/pep440';
import { clip } from '../../core/text.ts';
import { changesIn } from '../../symbols/manual/changes.ts';
import { sectionsIn } from '../../symbols/manual/sections.ts';
import type { Surface, SurfaceEntry } from '../../symbols/surface.ts';
import { diffSurfaces } from '../../verify/fixes/migration.ts';
import type { Session } from '../checker/engine/session.ts';
import { deprecationOf, docsOf, summaryOf } from '../checker/facts/docs.ts';
import { entriesOf, kindOf, type Entry } from '../checker/facts/entries.ts';
import { overloadsAt, printedParam, signatureOf } from '../checker/facts/printing.ts';
import { submodulesOf } from '../checker/facts/modules.ts';
import { supplierOf } from '../checker/facts/origin.ts';
import { cluesInDistribution } from '../checker/fixes/clues.ts';
import { isVersion } from '../packages/syntax/specifier.ts';
import { readmeFor } from './list.ts';
import { isPublic, membersOf, openModule } from './open-module.ts';

const ANY_NUMBER = 99;

/** A module's names, each with its members and its keywords, and the modules inside it. */
export function surfaceOf(session: Session, name: string) {
  const module = openModule(session, name);
  const described = new Map<unknown, SurfaceEntry>();

  function describe(entry: Entry) {
    // An inherited member is printed once, however many classes have it.
    const identity = entry.symbol ?? entry;
    if (!described.has(identity)) {
      const lists = overloadsAt(session, entry).map(({ params }) => params);
      const note = deprecationOf(session, entry);
      const most = lists.map((list) =>
        list.some(({ stars }) => stars === 1)
          ? ANY_NUMBER
          : list.filter(({ byPosition }) => byPosition).length,
      );
      described.set(identity, {
        kind: kindOf(session, entry),
        isValue: true,
        signature: signatureOf(session, entry, 200),
        // Packages add and reword annotations all the time, and no caller depends on that.
        shape: [
          ...new Set(
            lists
              .flat()
              .filter(({ byPosition }) => byPosition)
              .map((each) => each.name),
          ),
        ].join(),
        deprecated: note && clip(note, 160),
        docs: summaryOf(docsOf(session, entry), 200),
        arity: lists.length
          ? [
              Math.min(...lists.map((list) => list.filter(({ isOptional }) => !isOptional).length)),
              Math.max(...most),
            ]
          : undefined,
      });
    }
    return described.get(identity)!;
  }

  /** Each keyword is listed beside the members, under its name in braces. */
  const keywordsOf = (entry: Entry) =>
    overloadsAt(session, entry)
      .flatMap(({ params }) =>
        params.filter(({ byKeyword, name: keyword }) => byKeyword && !keyword.startsWith('_')),
      )
      .map((param): [string, SurfaceEntry] => [
        `{ ${param.name} }`,
        {
          kind: 'option',
          isValue: true,
          signature: clip(printedParam(session, param), 200),
          isRequired: !param.isOptional,
        },
      ]);

  const surface: Surface = new Map(
    entriesOf(session, module)
      .filter((entry) => isPublic(entry) && kindOf(session, entry) !== 'module')
      .map((entry) => {
        const members = kindOf(session, entry) === 'class' ? membersOf(session, entry) : [];
        const all = [
          ...members.map((member) => [member.name, describe(member)] as const),
          ...keywordsOf(entry),
        ];
        return [entry.name, { ...describe(entry), members: new Map(all) }];
      }),
  );
  const modules = submodulesOf(session, module).filter((each) => !each.startsWith('_'));
  return { surface, modules: modules.map((each) => `${module.name}.${each}`) };
}

/** Compares a module in two versions. The session has the second, whose own words may say what replaces what. */
export function migration(
  session: Session,
  name: string,
  [from, to]: [string, string],
  before: Surface,
  after: Surface,
) {
  const module = openModule(session, name);
  const distribution = supplierOf(session, module.name)!;
  const isBetween = (version = '') =>
    isVersion(version) && compare(version, from) > 0 && compare(version, to) <= 0;
  return {
    diff: diffSurfaces(
      (written) => cluesInDistribution(session, distribution, written).successors,
      before,
      after,
    ),
    changelog: changesIn(
      sectionsIn('METADATA', readmeFor(session, module), true).filter(({ version }) => isBetween(version)),
    ),
  };
}
