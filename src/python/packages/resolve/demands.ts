import { neededHere, readRequirement, type Requirement } from '../syntax/requirement.ts';
import type { Metadata } from '../wheel/metadata.ts';
import type { Wanted } from '../wheel/supply.ts';

/** What was chosen for a distribution. Without a wheel it is left out, and `lack` says why. */
export interface Choice {
  name: string;
  version: string;
  wheel?: Wanted;
  lack?: string;
  /** Its requirements: its own, or those of one of its extras. */
  needs(extra?: string): Requirement[];
}

/** A requirement that is in force. */
export interface Demand {
  requirement: Requirement;
  /** Whose it is. Without one it is the user's. */
  from?: Choice;
  /** The choices without which it would not be in force. */
  causes: string[];
}

export function needsIn({ requires }: Pick<Metadata, 'requires'>): Choice['needs'] {
  // A line that no installer can read is passed over, since it says nothing of the code to be checked.
  const all = requires.flatMap((line) => readRequirement(line) ?? []);
  const own = neededHere(all);
  const byExtra = new Map([['', own]]);
  return (extra = '') => {
    if (!byExtra.has(extra))
      byExtra.set(
        extra,
        neededHere(all, extra).filter((each) => !own.includes(each)),
      );
    return byExtra.get(extra)!;
  };
}

/** By name, in the order in which they are met, the requirements that follow from the user's and from the choices. */
export function demandsOf(roots: Requirement[], chosen: Map<string, Choice>) {
  const demands = new Map<string, Demand[]>();
  const opened = new Set<string>();
  const queue: Demand[] = roots.map((requirement) => ({ requirement, causes: [] }));
  for (const demand of queue) {
    const { name, extras } = demand.requirement;
    if (!demands.has(name)) demands.set(name, []);
    demands.get(name)!.push(demand);
    const from = chosen.get(name);
    for (const extra of from ? ['', ...extras] : []) {
      if (opened.has(`${name}[${extra}]`)) continue;
      opened.add(`${name}[${extra}]`);
      const causes = extra ? [name, ...demand.causes] : [name];
      queue.push(...from!.needs(extra).map((requirement) => ({ requirement, from, causes })));
    }
  }
  return demands;
}
