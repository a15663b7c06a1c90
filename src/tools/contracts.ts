import { z } from 'zod';
import { Failure } from '../core/failure.ts';
import { LIMITS } from '../core/limits.ts';
import { takeWithin } from '../core/text.ts';
import { readSamples, readSamplesToSave } from '../verify/contracts/samples.ts';
import { allowList, checkContract, CONTRACTS_FILE, saveContract } from '../workspace/contracts.ts';
import { runDoctor } from '../workspace/doctor.ts';
import { fixtureOf, fixturePath, writeFixture } from '../workspace/fixtures.ts';
import { fitLists } from './fit-lists.ts';
import { maxChars, name, withSource } from './inputs.ts';
import { defineTool } from './tool.ts';

const REMEDY = 'pass a larger maxChars';

const samples = z
  .union([z.array(z.unknown()), z.string()])
  .describe('Values, or the text of JSON, JSON Lines or a HAR');
const match = name.optional().describe('For a HAR: a part of the address');

export const check_contract = defineTool({
  description:
    'Compare a type or zod schema with real data: fields never seen, not declared, always null or of another type.',
  input: withSource({
    type: name.describe('The name of the type or schema'),
    samples: samples.optional(),
    fixtures: z.array(name).max(50).optional().describe('Saved samples, by name'),
    match,
    allow: allowList.optional().describe('By path, why a field may stay undeclared'),
    save: z.boolean().optional().describe('Keep it for doctor; needs path and fixtures'),
    maxChars,
  }),
  changesFile: ({ save }) => (save ? { kind: 'overwrite', path: CONTRACTS_FILE } : undefined),
  async run(input, { workspace, signal, byAgent }) {
    const { path, type, fixtures, allow, maxChars = LIMITS.answerChars } = input;
    if (input.samples === undefined && !fixtures?.length)
      throw new Failure('INVALID_INPUT', 'Give samples or fixtures.');
    if (input.save && !(path && fixtures?.length))
      throw new Failure('INVALID_INPUT', 'A contract can be saved only with a path and fixtures.');
    const given = input.samples === undefined ? undefined : readSamples(input.samples, input.match);
    const { lists, notes, ...result } = await checkContract(
      workspace,
      { ...input, samples: given?.samples, byAgent },
      signal,
    );
    if (input.save) saveContract(workspace, { path: path!, type, fixtures: fixtures!, allow });
    return {
      ...result,
      ...fitLists(lists, maxChars * 0.85 - 350, REMEDY, ({ path }) => ({ path })),
      notes: takeWithin(given?.note ? [given.note, ...notes] : notes, maxChars * 0.15),
    };
  },
});

export const save_fixture = defineTool({
  description:
    'Keep samples as a file for check_contract. What an agent saves is marked, and is not evidence.',
  input: z.strictObject({ name, samples, match, source: name.optional().describe('Where they came from') }),
  changesFile: (input) => ({ kind: 'overwrite', path: fixturePath(input.name) }),
  isOffline: true,
  async run(input, { workspace, byAgent }) {
    const read = readSamplesToSave(input.samples, input.match);
    const fixture = fixtureOf(workspace, { source: input.source, ...read }, byAgent);
    const { path, redacted } = writeFixture(workspace, fixturePath(input.name), fixture);
    const shown = redacted.length ? takeWithin(redacted, 1000) : undefined;
    return { path, sampleCount: read.samples.length, note: read.note, redacted: shown };
  },
});

export const doctor = defineTool({
  description: "Capture the user's fixtures again, then recheck every saved contract and every file of code.",
  input: z.strictObject({ maxChars }),
  async run({ maxChars = LIMITS.answerChars }, { workspace, signal }) {
    const { verdict, lists } = await runDoctor(workspace, signal);
    return { verdict, ...fitLists(lists, maxChars - 300, REMEDY) };
  },
});
