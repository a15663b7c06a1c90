import { distance } from 'fastest-levenshtein';
import { wordsOf } from '../../core/text.ts';

/** Whether `written` can only be `real` mistyped. `users`, `user2` and `User` are other names, and not slips for `user`. */
export function isSlipFor(written: string, real: string) {
  if (written.length < 4 || written[0] !== real[0] || written === real) return false;
  if (written.toLowerCase() === real.toLowerCase()) return true;
  const at = [...`${written} `].findIndex((letter, index) => letter !== real[index]);
  if (written === real.slice(0, at) + real[at + 1] + real[at] + real.slice(at + 2))
    return /^[a-z]{2}/.test(real.slice(at));
  if (distance(written, real) !== 1 || Math.max(written.length, real.length) < 6) return false;
  const longer = written.length > real.length ? written : real;
  const endsWord = !/[a-z]/.test(longer[at + 1] ?? '');
  if (written.length === real.length)
    return real.length > 6 && !endsWord && /^[a-z]{2}$/.test(written[at]! + real[at]!);
  return (endsWord ? /[a-ce-mo-qt-z]/ : /[a-z]/).test(longer[at]!);
}

const wordsIn = (name: string) => String(wordsOf(name.replace(/^(is|get)(?=[A-Z_])/, '')).sort());

export const hasSameWords = (written: string, real: string) => wordsIn(written) === wordsIn(real);
