import type { Language } from '../core/language.ts';
import type { Part } from '../symbols/arrange.ts';
import type { RawFinding } from '../verify/finding.ts';
import type { PastedPart } from '../verify/judgement.ts';
import type { Subject } from '../verify/subject.ts';

/** Code given in the call, or a file of the workspace, and the setting that the caller says it is for. */
export interface Source extends Pick<Subject, 'target' | 'fragment' | 'env' | 'routes'> {
  code?: string;
  path?: string;
  language?: Language;
  /** What it is read as when nothing else tells. */
  usualLanguage?: Language;
  /** In Markdown, only the block that has this line. */
  block?: number;
  /** A package that stays at the workspace's version, whatever an install line in the code asks for. */
  holds?: string;
  /** On a project on disk: only its use of APIs is asked about, and not the files that it imports. */
  apisOnly?: boolean;
}

export interface Opened {
  parts: (PastedPart & Pick<Part, 'redeclares'>)[];
  /** What it took to open it. */
  notes: RawFinding[];
  /** What is amiss with the project on disk as a whole. */
  setUp?: string[];
  /** The text asks for another version of an installed package, and that was not borrowed. */
  wantsOtherVersion?: boolean;
}
