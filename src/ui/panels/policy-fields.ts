import type { Policy } from '../../workspace/policy.ts';

type Fields = Record<keyof Policy, { allow: string; deny: string }>;

export function wordsIn({ packages, builtins }: Policy): Fields {
  const join = ({ allow = [], deny = [] }: Policy['packages'] = {}) => ({
    allow: allow.join(' '),
    deny: deny.join(' '),
  });
  return { packages: join(packages), builtins: join(builtins) };
}

/** An empty field is no rule, where an empty list would allow nothing. */
export function policyFrom({ packages, builtins }: Fields): Policy {
  const words = (text: string) => text.match(/[^\s,]+/g)?.slice();
  const split = ({ allow, deny }: Fields['packages']) => ({ allow: words(allow), deny: words(deny) });
  return { packages: split(packages), builtins: split(builtins) };
}
