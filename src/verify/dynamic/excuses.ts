import type { RunResult, UncaughtError } from '../../runtime/runtime.ts';
import type { Target } from '../../symbols/setting/target.ts';
import { finding } from '../finding.ts';
import type { Doubts } from '../static/doubts.ts';
import type { Subject } from '../subject.ts';
import { lackOfMounted, refutesInPage } from './page-failures.ts';
import { framesOf, isThrownInPackage } from './stack-frames.ts';

/** What is known of a program, apart from how its run went. */
export interface Circumstances {
  target: Target;
  doubts: Doubts;
  usesPackages: boolean;
}

/** The doubts about a program, from those about each of its files, the entry first. */
export function joinedDoubts(all: Doubts[], { env = {}, isExcerpt = false }: Subject): Doubts {
  const inAny = (key: keyof Doubts) => all.some((doubts) => doubts[key]);
  const pages = all.map(({ page }) => page);
  return {
    settings: all.flatMap(({ settings }) => settings).filter((name) => !Object.hasOwn(env, name)),
    pageGlobals: all.flatMap(({ pageGlobals }) => pageGlobals),
    page: {
      ...pages[0]!,
      readsContext: pages.some(({ readsContext }) => readsContext),
      host: pages.find(({ host }) => host)?.host,
    },
    isForNodeAlone: all[0]!.isForNodeAlone,
    readsArguments: inAny('readsArguments'),
    setsExitCode: inAny('setsExitCode'),
    hasPlaceholder: inAny('hasPlaceholder'),
    hasRelativeAddress: inAny('hasRelativeAddress'),
    isExcerpt: isExcerpt || inAny('isExcerpt'),
  };
}

// These read what V8, Node and packages say, which is all that a failed run leaves.
const NOT_THERE = /is not a (function|constructor)|cannot be invoked without 'new'/;
const NOT_EXPORTED = /Named export '|does not provide an export named/;
export const ASKS_FOR_SETTING =
  /environment variable|\b(api[ _-]?key|credentials|access token)\b.*\b(missing|required|not set|not found)|\b(missing|no)\b.*\b(api[ _-]?key|credentials)/i;
const LOAD_FAILURE =
  /MODULE_NOT_FOUND|UNSUPPORTED_DIR_IMPORT|UNKNOWN_FILE_EXTENSION|PATH_NOT_EXPORTED|IMPORT_ATTRIBUTE_MISSING|TYPE_STRIPPING/;
const ASKS_FOR_PACKAGE =
  /\b(please|must|need to|try)\b.{0,40}\binstall|\bnpm (i|install)\b|\bnot (been found )?installed\b/i;

/** Whether the program's own line called or imported something that is not there. No setting explains that. */
export const isAboutApi = (error: UncaughtError) =>
  (NOT_THERE.test(error.message) && !isThrownInPackage(error)) ||
  (NOT_EXPORTED.test(error.message) && !error.stack.includes('node_modules/'));

/** The finding for a failure that right code could have too, or `undefined` if the failure refutes. */
export function excuseFor(
  result: RunResult,
  error: UncaughtError | undefined,
  detail: string,
  { target, doubts, usesPackages }: Circumstances,
) {
  const because = (owner: string) => finding('inconclusive-run', { owner, detail });
  if (doubts.isExcerpt) return because('this is a piece of a larger program');
  const lack =
    error && !NOT_EXPORTED.test(error.message) && lackOfMounted(result, error, detail, doubts.page);
  if (lack) return lack;
  if (error && isAboutApi(error)) return undefined;
  const { gaps } = result;
  const sought = gaps.find(({ kind }) => kind === 'markup');
  if (sought) return finding('needs-page', { symbol: sought.what });

  const { message = '', code = '' } = error ?? {};
  const inPackage = error && isThrownInPackage(error);
  const global = /^(\w+) is not defined/.exec(message)?.[1];
  const isForNode = target.name === 'node' && target.certain;
  if (global && !isForNode && (inPackage || doubts.pageGlobals.includes(global)))
    return finding('needs-page', { symbol: global });
  if (
    doubts.hasRelativeAddress &&
    !doubts.settings.length &&
    /Invalid URL|Failed to parse URL|Only absolute URLs/i.test(message) &&
    !isForNode
  )
    return finding('needs-page', { symbol: 'a relative address' });
  const importsFromPackage =
    /(imported from|Require stack:\s+-) \S*node_modules\//.test(message) ||
    (code === 'ERR_UNKNOWN_FILE_EXTENSION' && message.includes('node_modules/'));
  if (
    (LOAD_FAILURE.test(code) && importsFromPackage && (!isForNode || code.includes('NOT_FOUND'))) ||
    (inPackage && ASKS_FOR_PACKAGE.test(message))
  )
    return because('a package needs a bundler, or another package, in order to load');

  const lookedFor = gaps.filter(({ kind }) => kind === 'setting').map(({ what }) => what);
  const unset = doubts.settings.length ? doubts.settings : lookedFor;
  if (code === 'ENOENT' || ASKS_FOR_SETTING.test(message) || /^ENOENT\b/.test(message))
    return finding('needs-input', { detail });
  if (unset.length)
    return finding('needs-input', {
      detail: `${[...new Set(unset)].slice(0, 4).join(', ')} may have to be set. ${detail}`,
    });
  if (doubts.hasPlaceholder && inPackage)
    return because('the code has a placeholder where a real value belongs');
  // A package that ends the program by itself is mostly a parser of the command line, which was given none.
  if (doubts.readsArguments || (!error && usesPackages && !doubts.setsExitCode))
    return because('the program may need arguments');
  if (error && refutesInPage(result, error, doubts.page)) return undefined;
  if (target.name !== 'node' && usesPackages && (inPackage || !error || !framesOf(error).length))
    return because('it ran outside the page or the framework that it is written for');
}
