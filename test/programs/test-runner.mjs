import assert from 'node:assert';
import { writeFileSync } from 'node:fs';
import { beforeEach, describe, it, mock } from 'node:test';

// The report holds timings, so the exit code carries the result: 1 from the failure, and 10 for each right step.
let steps = 0;
describe('suite', () => {
  beforeEach(() => steps++);
  it('mocks', () => {
    const spy = mock.fn();
    spy(1);
    steps += spy.mock.callCount();
  });
  it('fails', () => assert.fail());
  it.skip('is skipped', () => writeFileSync('never', ''));
});
process.on('exit', (code) => (process.exitCode = code + steps * 10));
