import { wholeWord } from '../../core/text.ts';
import type { PlacedFinding } from '../outcome.ts';

const ABOUT_OTHER_VERSIONS =
  /migrat|upgrad|(previous|old(er)?)[-_ ]versions?|versioned_docs|(^|\/)(legacy|archive|v\d[\d.x]*)\//i;
const SHOWN_AS_WRONG =
  /^\W*(\/\/|\/\*|# )\W*(v\d|before\b|old\b|bad\b|wrong\b|incorrect\b|don.t\b|deprecated\b)|❌|🚫/imu;

/** Why an error in a block of a manual may be no fault of the manual's, if there is a reason. */
function excuseFor({ kind, symbol = '' }: PlacedFinding, path: string, block: string, page: string) {
  if (ABOUT_OTHER_VERSIONS.test(path)) return 'By its name, the page is about other versions too.';
  if (SHOWN_AS_WRONG.test(block)) return 'A comment says that the block shows what is old or wrong.';
  const declares = new RegExp(`\\b(const|let|var|function)\\s+${wholeWord(symbol).source}`);
  if (kind === 'wrong-arguments' && declares.test(page) && !declares.test(block))
    return `It may mean another ${symbol} than that of an earlier block.`;
}

/** Manuals show old and wrong code on purpose. An error there leaves its block unverified. */
export const weighedAsManual = (findings: PlacedFinding[], path: string, block: string, page: string) =>
  findings.map((found): PlacedFinding => {
    const excuse = found.severity === 'error' && excuseFor(found, path, block, page);
    return excuse
      ? { ...found, kind: 'partial-code', severity: 'warning', message: `${found.message} ${excuse}` }
      : found;
  });
