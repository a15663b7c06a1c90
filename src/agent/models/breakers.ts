import { createBreaker, type Breaker } from '../../core/breaker.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { addressOf, type Endpoint } from './settings.ts';

/** One more than the attempts of a turn, so that a first outage can be resumed at once. */
const FAILURES = 5;

const breakers = new WeakMap<Workspace, Map<string, Breaker>>();

export function breakerFor(workspace: Workspace, model: Endpoint) {
  const own = breakers.get(workspace) ?? new Map<string, Breaker>();
  const breaker = own.get(addressOf(model)) ?? createBreaker(FAILURES, workspace.services.now);
  breakers.set(workspace, own.set(addressOf(model), breaker));
  return breaker;
}
