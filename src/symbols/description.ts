import { Failure } from '../core/failure.ts';

export interface Description {
  name: string;
  kind: string;
  module: string;
  version: string;
  import: string;
  /** The plugin to import before this member exists. */
  addedBy?: string;
  deprecated?: string;
  signatures: string[];
  docs?: string;
  parameters?: { name: string; type: string; optional?: true; docs?: string; options?: string[] }[];
  members?: string[];
  example?: string;
  definedAt?: { path: string; line: number };
  source?: 'runtime';
  more?: string;
}

export function symbolNotFound(specifier: string, version: string, path: string, nearest: string[]) {
  const advice = nearest.length
    ? `Closest: ${[...new Set(nearest)].slice(0, 5).join(', ')}.`
    : 'Search with list_symbols and a query.';
  return new Failure('SYMBOL_NOT_FOUND', `${specifier}@${version} has no "${path}". ${advice}`);
}
