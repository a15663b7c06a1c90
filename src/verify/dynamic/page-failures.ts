import type { RunResult, UncaughtError } from '../../runtime/runtime.ts';
import { isUiFramework } from '../../symbols/setting/frameworks.ts';
import { finding } from '../finding.ts';
import type { PageNeeds } from '../static/page-needs.ts';
import { framesOf, isThrownInPackage } from './stack-frames.ts';

// These read what frameworks and libraries say, which is all that a failed render leaves.
const ASKS_FOR_PROVIDER =
  /provider|context|inject|\bwrap|\b(within|inside|outside|descendant|child of|ancestor|parent)\b|\b(app|vue)\.use\b|\b(mounted|install|regist|initiali[sz]|set ?up|instance)/i;
const ASKS_FOR_CONFIGURATION =
  /not supported|unsupported|browser|environment|WebGL|canvas|config|plugin|compiler|transform|macro|\bkey\b.*\b(valid|missing|required)|\b(valid|missing)\b.*\bkey\b/i;
const READS_NOTHING = /Cannot (read|set|destructure)|is not iterable|is (undefined|null)/;
const WARNS_OF_LACK =
  /injection ".*" not found|Failed to resolve (component|directive)|accessed during render but is not defined/;

/** A bundle of the framework, such as `@vue/runtime-core` or `react-dom`, is the framework too. */
function isThrownByFramework(error: UncaughtError) {
  const name = /.*node_modules\/((?:@[^/]+\/)?[^/]+)/.exec(framesOf(error)[0] ?? '')?.[1] ?? '';
  return isUiFramework(name) || /^(react-dom$|@(vue|lit)\/|@solidjs\/signals)/.test(name);
}

export const warningOfLack = ({ warnings = [] }: RunResult) =>
  warnings.find(({ message }) => WARNS_OF_LACK.test(message));

/** What a component that we mounted by itself may have failed for want of. In its own app it has more round it. */
export function lackOfMounted(result: RunResult, error: UncaughtError, detail: string, needs: PageNeeds) {
  if (!result.mounted) return undefined;
  if (needs.requiredProps.length) return finding('needs-props', { symbol: needs.requiredProps.join(', ') });
  if (needs.hasUntypedProps && error.name === 'TypeError') return finding('needs-props', { detail });
  const isLibrarys = isThrownInPackage(error) && !isThrownByFramework(error);
  const wantsProvider =
    warningOfLack(result) ??
    (isLibrarys
      ? ASKS_FOR_PROVIDER.test(error.message) || READS_NOTHING.test(error.message)
      : needs.readsContext || /provider|missing_context|context .*not (found|been set)/i.test(error.message));
  return wantsProvider ? finding('needs-provider', { detail }) : undefined;
}

/** Whether an error that a package threw while it rendered is the code's own fault. */
export function refutesInPage({ text }: RunResult, error: UncaughtError, { renders, host }: PageNeeds) {
  if (text === undefined || !renders || host) return false;
  if (!isThrownInPackage(error)) return true;
  if (error.name === 'SyntaxError' || ASKS_FOR_CONFIGURATION.test(error.message)) return false;
  // A library that trips over nothing, and does not say why, may have missed a browser's layout.
  return isThrownByFramework(error) || error.name !== 'TypeError' || ASKS_FOR_PROVIDER.test(error.message);
}
