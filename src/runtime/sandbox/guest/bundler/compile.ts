import type { Harness } from '../../../../symbols/harness.ts';
export const createCompile =
  (_harness: Harness) =>
  (_path: string): string | undefined =>
    undefined;
