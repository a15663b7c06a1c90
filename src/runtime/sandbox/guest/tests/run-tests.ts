import type { TestSetUp } from '../../../../symbols/test-set-up.ts';
import { unsupported } from '../gaps.ts';

export async function runTests(_entry: string, { runner }: TestSetUp): Promise<void> {
  throw unsupported(`the test runner of ${runner}`);
}
