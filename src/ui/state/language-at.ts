import type { Language } from '../../core/language.ts';
import type { JudgedAs } from '../../verify/judgement.ts';

type Judged = JudgedAs & { parts?: (JudgedAs & { line: number; endLine: number })[] };

/** The language of the code that a finding is about, in a result that may be about both. */
export const languageAt = (result: Judged, { line = 0 }: { line?: number }): Language =>
  (result.parts?.findLast((part) => part.line <= line && line <= part.endLine) ?? result).language ??
  'typescript';
