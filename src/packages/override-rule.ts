import semver from 'semver';
import type { Overrides } from './overrides.ts';
import { splitAtVersion } from './spec.ts';

const isRange = (text: string) => semver.validRange(text, { loose: true }) !== null;
const overlap = (a: string, b: string) => semver.intersects(a, b, { loose: true });

/**
 * One key of `overrides`, or all of them at the top. Each package is under one rule, which decides the rules of its
 * dependencies. This follows `OverrideSet` in npm's Arborist, because `npm ci` holds our lockfile to that.
 */
export class OverrideRule {
  readonly name: string;
  /** The versions that the key is about. */
  readonly keyRange: string;
  /** What the package is to be instead: a range, a tag, an alias or a `$name`. */
  readonly value: string;
  readonly children: OverrideRule[];

  constructor(
    given: Overrides | string = {},
    readonly key = '',
    readonly parent?: OverrideRule,
  ) {
    const { '.': own, ...nested } = typeof given === 'string' ? { '.': given } : given;
    const [name, range] = splitAtVersion(key);
    this.name = name;
    this.keyRange = range || '*';
    this.value = typeof own === 'string' ? own || '*' : this.keyRange;
    this.children = Object.entries(nested).map(([each, value]) => new OverrideRule(value, each, this));
  }

  /** This rule, then each one that it is written inside. */
  get chain(): OverrideRule[] {
    return [this, ...(this.parent?.chain ?? [])];
  }

  #inForce?: Map<string, OverrideRule>;

  /** The rules that hold under this one, by key and innermost first. */
  get inForce() {
    if (this.#inForce) return this.#inForce;
    this.#inForce = new Map();
    for (const rule of this.chain.flatMap((each) => (each.parent ? [...each.children, each] : each.children)))
      if (!this.#inForce.has(rule.key)) this.#inForce.set(rule.key, rule);
    return this.#inForce;
  }

  /** The rule for one entry of a `dependencies` object, and the `replacement` for its range if there is one. */
  forDependency(alias: string, wanted: string): { rule: OverrideRule; replacement?: string } {
    const range = wanted.startsWith('npm:') ? splitAtVersion(wanted.slice(4))[1] : wanted;
    const matches = ({ name, keyRange }: OverrideRule) =>
      name === alias &&
      (keyRange === '*' || !isRange(range) || (isRange(keyRange) && overlap(range, keyRange)));
    const rule = [...this.inForce.values()].find(matches) ?? this;
    return { rule, replacement: rule.name === alias && rule.value !== '*' ? rule.value : undefined };
  }

  #conflictsWith(other: OverrideRule) {
    return [...this.inForce].some(([key, { value }]) => {
      const theirs = other.inForce.get(key)?.value;
      return theirs !== undefined && isRange(value) && isRange(theirs) && !overlap(value, theirs);
    });
  }

  /** The rule for a package that is reached under both: the inner one, the first if they disagree, else one around both. */
  sharedWith(other: OverrideRule) {
    if (other.chain.includes(this)) return other;
    if (this.chain.includes(other) || this.#conflictsWith(other)) return this;
    return this.chain.find((above) => other.chain.includes(above))!;
  }
}
