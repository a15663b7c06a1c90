import { hasStandIn, REDACTED } from '../../core/credentials.ts';
import { groupBy } from '../../core/group-by.ts';
import { LIMITS } from '../../core/limits.ts';
import { endpointOf } from '../../runtime/route-matching.ts';
import { AUTHOR_NAMES } from '../../runtime/routes.ts';
import type { RunResult } from '../../runtime/runtime.ts';
import { finding, isError, recast, worded, type Kind, type RawFinding } from '../finding.ts';
import type { Subject } from '../subject.ts';

type Surroundings = Pick<Subject, 'env' | 'routes'>;

const TOLD_ENDPOINTS = 3;

/** What a module exports is the same whatever a service replies. */
const HOLDS_FOR_ANY_REPLY: Kind[] = ['unknown-export', 'default-vs-named', 'only-throws'];

/** The routes that gave a run its replies, each with the request's address, which has no credential in it. */
function repliesIn({ requests = [] }: RunResult, { routes = [] }: Surroundings) {
  const listed = requests.flatMap((request) => {
    const route = routes[request.route ?? -1];
    return route ? { route, endpoint: endpointOf(request) } : [];
  });
  // Past the end of the list, any route may have been used.
  const unlisted = requests.length < LIMITS.requests ? [] : routes.map((route) => ({ route, endpoint: '' }));
  return [...listed, ...unlisted].map((reply) => ({ ...reply, by: reply.route.by ?? 'caller' }));
}

export const authorsOfReplies = (run: RunResult | undefined, subject: Surroundings) =>
  run ? repliesIn(run, subject).map(({ by }) => by) : [];

const failedInPackage = ({ error, stderr }: RunResult) =>
  /^\s+at .*:\d+:\d+/m.exec(error?.stack ?? stderr)?.[0].includes('node_modules/');

/**
 * SDKs look for many settings that they can do without. Once a request has had its reply, those do not explain an error
 * that the program's own line throws.
 */
export function withoutSpareSettings(run: RunResult): RunResult {
  if (!run.requests?.some(({ status }) => status) || failedInPackage(run)) return run;
  return { ...run, gaps: run.gaps.filter(({ kind }) => kind !== 'setting') };
}

function inBrief(replies: { endpoint: string }[]) {
  const endpoints = [...new Set(replies.map(({ endpoint }) => endpoint))].filter(Boolean);
  const left = endpoints.length - TOLD_ENDPOINTS;
  const told = endpoints.slice(0, TOLD_ENDPOINTS).join(', ') || 'requests that are not listed';
  return left > 0 ? `${told} and ${left} more` : told;
}

/** Why right code could fail on what this run was given, if it could. */
function doubtAbout(replies: ReturnType<typeof repliesIn>, run: RunResult, { env = {} }: Surroundings) {
  if (replies.some(({ by }) => by === 'agent')) return 'an agent wrote replies that it got';
  const bodies = [...new Set(replies.map(({ route }) => route))].map(({ json, text }) => [json, text]);
  if (JSON.stringify(bodies).includes(REDACTED)) return 'a credential was redacted from a reply that it got';
  if (hasStandIn(env) && failedInPackage(run))
    return 'a package may have refused the stand-in for a secret variable';
}

/**
 * All of a program's findings, with what it means for them that its run had recorded replies. Those `ofCompiler` owe
 * nothing to the run, and stay as they are.
 */
export function weighedByReplies(
  findings: RawFinding[],
  ofCompiler: RawFinding[],
  run: RunResult,
  subject: Surroundings,
) {
  const replies = repliesIn(run, subject);
  const owner = doubtAbout(replies, run, subject);
  const weighed = findings.map((found) =>
    owner && isError(found) && !ofCompiler.includes(found) && !HOLDS_FOR_ANY_REPLY.includes(found.kind)
      ? recast(found, 'inconclusive-run', {
          owner,
          detail: found.kind === 'runtime-error' ? found.facts.detail : worded(found).message,
        })
      : found,
  );
  const sources = [...groupBy(replies, ({ by }) => by)].map(([by, own]) =>
    finding(by === 'agent' ? 'made-up-reply' : 'recorded-reply', {
      owner: AUTHOR_NAMES[by],
      detail: inBrief(own),
    }),
  );
  return [...weighed, ...sources];
}
