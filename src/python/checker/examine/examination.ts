import type { Range } from '../../../symbols/project.ts';
import type { Facts, Kind } from '../../../verify/finding.ts';
import type { Clues } from '../../../verify/fixes/clues.ts';
import type { Question } from '../../runtime/observed.ts';
import { rangeIn, type File, type Session } from '../engine/session.ts';
import type { Node } from '../engine/syntax.ts';
import type { Body } from '../facts/spelling.ts';
import type { Candidate } from '../fixes/candidates.ts';

/** A name that a run found missing. The checker words it, and looks for what was meant. */
export interface Sighting {
  of: 'member' | 'keyword' | 'module';
  name: string;
  place: Range;
  isUncaught: boolean;
  /** What the run says lacked it, and the names that are there. */
  owner?: string;
  module?: string;
  names?: string[];
}

/** One place where the code relies on a name being there. */
export interface Use extends Range {
  symbol: string;
  /** The `line:column` of the end that a run gets to if the name is there. Left out if a run would not tell. */
  end?: string;
  /** The checker has seen it declared. */
  isDeclared?: boolean;
  /** It belongs to a package, so that a verdict of `verified` needs the types or the run to vouch for it. */
  counts: boolean;
  /** Why the checker cannot vouch for it. */
  why?: string;
  question?: Question;
  /** If the answer to the question is no, the name is missing. */
  isSettledByAnswer?: boolean;
}

/** A finding before it has its suggestions. */
export interface Draft {
  kind: Kind;
  facts: Facts;
  node: Pick<Node, 'start' | 'length'>;
  /** The distribution that may have the name in another version. */
  lacking?: string;
  install?: string;
  candidates?(clues: Clues): Candidate[];
}

export interface Examination {
  session: Session;
  file: File;
  fragment?: boolean;
  /** The file is one of a project on disk. */
  isInPlace: boolean;
  neighbours: Body[];
  sightings: Sighting[];
  drafts: Draft[];
  /** `tell` says what the name is in this version, for a check on another that lacks it. */
  uses: (Use & { tell?(): Clues })[];
}

export function endKeyOf({ file }: Examination, node: Node) {
  const { endLine, endColumn } = rangeIn(file, node);
  return `${endLine}:${endColumn}`;
}

export function sightingAt({ file, sightings }: Examination, of: Sighting['of'], name: string, node: Node) {
  const { line } = sightings.length ? rangeIn(file, node) : { line: 0 };
  return sightings.find(
    (each) => each.of === of && each.name === name && each.place.line <= line && line <= each.place.endLine,
  );
}
