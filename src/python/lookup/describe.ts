import { LIMITS } from '../../core/limits.ts';
import { clip, lastPart, oneLine, takeWithin } from '../../core/text.ts';
import { symbolNotFound, type Description } from '../../symbols/description.ts';
import { closestNames } from '../../symbols/similarity.ts';
import { pathOf, rangeIn, type Session } from '../checker/engine/session.ts';
import { deprecationOf, docsOf, plainDocs } from '../checker/facts/docs.ts';
import { declarationOf, entriesOf, holdersAt, kindOf, typeOf, type Entry } from '../checker/facts/entries.ts';
import { overloadsAt, printedType, signatureOf, signaturesOf } from '../checker/facts/printing.ts';
import { keywordsOf } from '../checker/facts/keywords.ts';
import { isModule, type Holder } from '../checker/facts/lookup.ts';
import { shownPath } from '../checker/facts/origin.ts';
import { calleesOf } from '../checker/facts/signatures.ts';
import { docsOfKeyword } from '../checker/fixes/clues.ts';
import { homesOf } from '../checker/fixes/import-candidates.ts';
import { isPublic, membersOf, openModule, type OpenModule } from './open-module.ts';

const MAX_SIGNATURES = 4;
/** Where a docstring's prose ends and its sections begin. */
const SECTION = /\n\s*(:\w+[^:\n]*:|(Args|Arguments|Parameters|Returns|Raises|Examples?|Usage)\b:*\s*\n|>>>)/;

/** The entry at a dotted path, the module that it is imported from, and the name that is imported. */
function entryAt(session: Session, module: OpenModule, given: string) {
  const written = given.trim().replace(/\(\)$/, '');
  const isOwnName = entriesOf(session, module).some(({ name }) => name === written.split('.')[0]);
  const path =
    written.startsWith(`${module.name}.`) && !isOwnName ? written.slice(module.name.length + 1) : written;
  let holders: Holder[] = [module];
  let found = {
    entry: { name: lastPart(module.name), module } as Entry,
    from: '',
    imported: module.name,
  };
  for (const name of path === module.name && !isOwnName ? [] : path.split('.')) {
    const entries = holders.flatMap((holder) => entriesOf(session, holder));
    const entry = entries.find((each) => each.name === name);
    const [home] = !entry && holders[0] === module ? homesOf(session, name, module) : [];
    if (!entry && !home)
      throw symbolNotFound(
        module.name,
        module.version,
        path,
        closestNames(
          name,
          entries.filter(isPublic).map((each) => each.name),
          5,
        ),
      );
    const from = home?.module ?? holders.find(isModule)?.name;
    found = { ...found, entry: entry ?? home!.entry, ...(from && { from, imported: name }) };
    holders = holdersAt(session, found.entry);
  }
  return { ...found, path };
}

/** The parameters, where `**kwargs` has as its options the keywords that the functions behind it take. */
function parametersOf(session: Session, entry: Entry): Description['parameters'] {
  const all = overloadsAt(session, entry).flatMap(({ params }) => params);
  const params = all.filter(({ name }, at) => all.findIndex((other) => other.name === name) === at);
  const [callee] = (params.length > 0 && calleesOf(session, typeOf(session, entry))) || [];
  const accepted = callee ? keywordsOf(session, callee) : [];
  const further = [...new Set(accepted.map(({ name }) => name))].filter(
    (name) => !/^(_|self$)/.test(name) && !params.some((each) => each.name === name),
  );
  return params.map(({ name, stars, type, isOptional }) => ({
    name: '*'.repeat(stars) + name,
    type: clip(printedType(session, type) ?? 'Any', 100),
    ...(isOptional && { optional: true as const }),
    docs:
      clip(
        docsOfKeyword(
          session,
          name,
          accepted.filter((each) => each.name === name),
        ),
        160,
      ) || undefined,
    ...(stars === 2 && further.length > 0 && { options: takeWithin(further, 600) }),
  }));
}

export function describe(
  session: Session,
  name: string,
  symbol: string,
  maxChars: number = LIMITS.answerChars,
): Description {
  const module = openModule(session, name);
  const { entry, from, imported, path } = entryAt(session, module, symbol);
  const [kind, docs] = [kindOf(session, entry), docsOf(session, entry)];
  const { node } = declarationOf(session, entry) ?? {};
  const file = node && kind !== 'module' ? session.fileAt(pathOf(node)) : undefined;
  const example = /^( *)>>> .*(\n\1\S.*)*/m.exec(docs);
  const head = {
    name: path,
    kind,
    module: from || module.name,
    version: module.version,
    import: from ? `from ${from} import ${imported}` : `import ${imported}`,
    deprecated: deprecationOf(session, entry),
    signatures: takeWithin(
      signaturesOf(session, entry)
        .slice(0, MAX_SIGNATURES)
        .map((each) => clip(oneLine(each), maxChars / 6)),
      maxChars / 3,
    ),
    docs: clip(plainDocs(docs.split(SECTION)[0]!), maxChars / 6) || undefined,
    example: example ? clip(example[0].replaceAll(`\n${example[1]}`, '\n').trim(), maxChars / 10) : undefined,
    definedAt: file && { path: shownPath(session, file.path), line: rangeIn(file, node!).line },
  };
  const room = maxChars - JSON.stringify(head).length - 150;
  const isHolder = !/function|method/.test(kind);
  const members = (isHolder ? membersOf(session, entry) : []).map((each) => ({
    each,
    isCalled: /function|method|class/.test(kindOf(session, each)),
  }));
  const allParameters = parametersOf(session, entry) ?? [];
  const parameterRoom = members.length ? room / 2 : room;
  const isTerse = JSON.stringify(allParameters).length > parameterRoom;
  const parameters = takeWithin(
    allParameters.map((each) => (isTerse ? { ...each, docs: undefined } : each)),
    parameterRoom,
  );
  const left = room - JSON.stringify(parameters).length;
  function* printed() {
    for (const { each } of members) yield signatureOf(session, each, 100) ?? each.name;
  }
  const detailed = takeWithin(printed(), left);
  const shown =
    detailed.length === members.length
      ? detailed
      : takeWithin(
          members.map(({ each, isCalled }) => each.name + (isCalled ? '()' : '')),
          left,
        );
  const cut = allParameters.length - parameters.length + members.length - shown.length;
  return {
    ...head,
    ...(parameters.length > 0 && { parameters }),
    ...(shown.length > 0 && { members: shown }),
    ...(cut > 0 && { more: `${cut} more parameters or members: raise maxChars, or describe one member.` }),
  };
}
