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
  /** The page of the package that the example is from, if it is not from the doc comment. */
  exampleFrom?: string;
  definedAt?: { path: string; line: number };
  source?: 'runtime';
  more?: string;
}

export function symbolNotFound(specifier: string, version: string, path: string, nearest: string[]) {
  const cause = `${specifier}@${version} has no "${path}".`;
  if (nearest.length)
    return new Failure(
      'SYMBOL_NOT_FOUND',
      `${cause} Closest: ${[...new Set(nearest)].slice(0, 5).join(', ')}.`,
    );
  return Failure.advising('SYMBOL_NOT_FOUND', cause, {
    tools: 'Search with list_symbols and a query.',
    screen: 'Search for it under Symbols.',
  });
}
