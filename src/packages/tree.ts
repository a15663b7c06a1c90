import type { Manifest } from './manifest.ts';
import type { OverrideRule } from './override-rule.ts';
import { fits } from './pick-version.ts';
import type { Spec } from './spec.ts';

export interface Edge extends Spec {
  from: TreeNode;
  kind: 'prod' | 'dev' | 'optional' | 'peer' | 'optional-peer';
  /** The override rule that the package at its end comes under. */
  rule: OverrideRule;
  /** An override with a range in its key leaves alone a version that fits the dependent's `range` and not that key. */
  spared?: { range: string; except: string };
  settled?: boolean;
}

/** A folder of the node_modules tree. Only the root has no manifest. */
export class TreeNode {
  readonly children = new Map<string, TreeNode>();
  edges: Edge[] = [];
  rule?: OverrideRule;

  constructor(
    readonly path = '',
    readonly manifest?: Manifest,
    readonly parent?: TreeNode,
  ) {}

  get id() {
    return this.manifest ? `${this.manifest.name}@${this.manifest.version}` : 'the workspace';
  }

  /** This folder, then each one above it. */
  get chain(): TreeNode[] {
    return [this, ...(this.parent?.chain ?? [])];
  }

  /** What `require(alias)` finds from here. */
  find(alias: string): TreeNode | undefined {
    return this.children.get(alias) ?? this.parent?.find(alias);
  }

  pathOf(alias: string) {
    return `${this.path && `${this.path}/`}node_modules/${alias}`;
  }

  add(alias: string, manifest: Manifest) {
    const child = new TreeNode(this.pathOf(alias), manifest, this);
    this.children.set(alias, child);
    return child;
  }

  /** Every package that can be reached from here over the edges that `follow` accepts. */
  reachable(follow: (edge: Edge, to: TreeNode) => boolean = () => true) {
    const seen = new Set<TreeNode>([this]);
    for (const node of seen) {
      for (const edge of node.edges) {
        const to = node.find(edge.alias);
        if (to && edge.kind !== 'optional-peer' && follow(edge, to)) seen.add(to);
      }
    }
    seen.delete(this);
    return seen;
  }
}

export const isPeer = (edge: Pick<Edge, 'kind'>) => edge.kind === 'peer' || edge.kind === 'optional-peer';

/** npm looks at the version alone, so that an alias can stand in for the package it is named after. */
export function serves(manifest: Manifest | undefined, { alias, name, range, spared }: Spec & Partial<Edge>) {
  if (!manifest) return false;
  if (spared && fits(manifest.version, spared.range) && !fits(manifest.version, spared.except)) return true;
  return (alias === name || manifest.name === name) && fits(manifest.version, range);
}

/** Binaries for one operating system or processor: in the lockfile, as npm requires, but never fetched. */
export const isForOnePlatform = (edge: Edge, to: TreeNode) =>
  edge.kind === 'optional' && Boolean(to.manifest?.os?.length || to.manifest?.cpu?.length);
