import { clip, wholeWord } from '../../../core/text.ts';
import { plainly, TELLS_OF_CHANGE, type Passage } from '../../../symbols/manual/passages.ts';
import { cluesInNote, type Clues, type Successor } from '../../../verify/fixes/clues.ts';
import { namesInNote, predecessorsIn, successorsIn } from '../../../verify/fixes/notes.ts';
import type { Portrait } from '../../../verify/fixes/portrait.ts';
import type { Installed } from '../../project.ts';
import type { Session } from '../engine/session.ts';
import { classesOf, classNodeOf } from '../engine/types.ts';
import {
  deprecationOf,
  docsOf,
  docsOfNode,
  docsOfParameter,
  plainDocs,
  readmeOf,
  summaryOf,
} from '../facts/docs.ts';
import { entriesOf, type Entry } from '../facts/entries.ts';
import { overloadsAt, printedType } from '../facts/printing.ts';
import type { Accepted } from '../facts/keywords.ts';
import type { Holder } from '../facts/lookup.ts';
import { shownPath } from '../facts/origin.ts';
import { textsSpelling } from '../facts/spelling.ts';

const MAX_PASSAGES = 30;

/** The sentences in which a distribution's docstrings, warnings and README tell of a change to a name. */
function passagesAbout(session: Session, distribution: Installed, name: string): Passage[] {
  const asCode = new RegExp(/_|[a-z][A-Z]/.test(name) ? wholeWord(name) : `[\`'".]${name}[\`'"(]`);
  const passages = new Map<string, Passage>();
  for (const { path, text } of [
    readmeOf(session, distribution),
    ...textsSpelling(session, [distribution], name, 'word'),
  ]) {
    const lines = text.split('\n');
    for (const [at, line] of lines.entries()) {
      if (passages.size >= MAX_PASSAGES || line.length > 400 || !asCode.test(line)) continue;
      // A sentence goes on in the next line, and a long message in the next string.
      const goesOn = !/[.,;)]['"]?,?\s*$/.test(line) || /['"]\s*$/.test(line);
      const joined = [line, ...(goesOn ? lines.slice(at + 1, at + 3) : [])]
        .join('\n')
        .replace(/['"]\s*\n\s*f?['"]/g, '');
      const sentence = plainly(plainDocs(joined.split(/\n\s*\n|\n\s*\w*Warning\b/)[0]!));
      if (
        TELLS_OF_CHANGE.test(sentence) &&
        /([a-z]+[ ,.]+){2}|\buse\b/i.test(sentence) &&
        !/^(def|class|if|from|import) /.test(sentence)
      )
        passages.set(sentence, {
          text: sentence,
          file: shownPath(session, path),
          version: distribution.version,
        });
    }
  }
  return [...passages.values()];
}

const successors = (paths: string[], quote: Passage): Successor[] =>
  paths.map((path, at) => ({ path, weight: 0.8 * 0.85 ** at, reason: 'manual', quote }));

/** What the installed version says has become of a name. */
export const cluesInDistribution = (session: Session, distribution: Installed, name: string): Clues =>
  session.memo(`clues:${distribution.name}:${name}`, () => {
    const passages = passagesAbout(session, distribution, name);
    const saysGone = new RegExp(
      `\\b${name}\\W+(\\w+\\W+){0,4}(removed|moved|deprecated)|\\b(remov|dropp)\\w*\\W+(\\w+\\W+){0,3}${name}\\b`,
      'i',
    );
    return {
      successors: passages.flatMap((passage) => successors(successorsIn(passage.text, name), passage)),
      quote: passages.find(({ text }) => saysGone.test(text)),
    };
  });

/** What a newer version says that a name took the place of. */
export const predecessorsInDistribution = (
  session: Session,
  distribution: Installed,
  name: string,
): Clues => ({
  successors: passagesAbout(session, distribution, name).flatMap((passage) =>
    successors(predecessorsIn(passage.text, name), passage),
  ),
});

export function portraitOf(session: Session, entry: Entry): Portrait {
  const [first] = entry.symbol ? overloadsAt(session, entry) : [];
  return {
    docs: summaryOf(docsOf(session, entry), 300),
    parts: first?.params.map(({ name }) => name) ?? [],
    type: first?.returns ?? '',
  };
}

/** What a member is in a version that has it. */
export function cluesOfMember(session: Session, holder: Holder, entry: Entry): Clues {
  const former = {
    ...portraitOf(session, entry),
    neighbours: entriesOf(session, holder).map(({ name }) => name),
  };
  return { ...cluesInNote(deprecationOf(session, entry)), former };
}

/** The docs of a keyword are with its function, or with one of the classes that the function makes. */
export function docsOfKeyword(session: Session, name: string, places: Accepted[]) {
  const nodes = places.flatMap(({ by }) => [
    by.source ?? by.declared[0]!.shared.declaration?.node,
    ...(by.receiver && /^__|^[A-Z]/.test(by.name) ? classesOf(by.receiver).map(classNodeOf) : []),
  ]);
  for (const node of new Set(nodes)) {
    const docs = docsOfParameter(docsOfNode(session, node), name);
    if (docs) return docs;
  }
  return '';
}

/** What a keyword is in a version that takes it. */
export function cluesOfKeyword(session: Session, name: string, accepted: Accepted[]): Clues {
  const places = accepted.filter((each) => each.name === name);
  const docs = docsOfKeyword(session, name, places);
  const former = {
    docs: clip(docs, 300),
    parts: [],
    type: printedType(session, places[0]?.type) ?? '',
    neighbours: accepted.map((each) => each.name),
  };
  return {
    ...cluesInNote(/deprecat|alias|renam/i.test(docs) && namesInNote(docs).length ? docs : ''),
    former,
  };
}
