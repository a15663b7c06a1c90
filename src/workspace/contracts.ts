import { z } from 'zod';
import { Failure, messageOf } from '../core/failure.ts';
import { cautionAbout } from '../verify/contracts/fixture.ts';
import { schemaIssues } from '../verify/contracts/schema-issues.ts';
import { projectOf, type Setting } from '../verify/subject.ts';
import { readFixture } from './fixtures.ts';
import type { Source } from './source.ts';
import type { Workspace } from './workspace.ts';

export const CONTRACTS_FILE = 'contracts.json';

/** By path, why a field may stay undeclared. */
export const allowList = z.record(z.string(), z.string().trim().min(1, 'needs a reason'));

const savedContracts = z.array(
  z.object({
    path: z.string(),
    type: z.string(),
    fixtures: z.array(z.string()),
    allow: allowList.optional(),
  }),
);
export type SavedContract = z.infer<typeof savedContracts>[number];

export function contractsIn({ files }: Pick<Setting, 'files'>) {
  try {
    return savedContracts.parse(JSON.parse(files[CONTRACTS_FILE]?.replace(/^\uFEFF/, '') ?? '[]'));
  } catch (error) {
    const why = error instanceof z.ZodError ? z.prettifyError(error) : messageOf(error);
    throw new Failure('INVALID_INPUT', `${CONTRACTS_FILE} cannot be read: ${why}`);
  }
}

export const printContracts = (contracts: SavedContract[]) => `${JSON.stringify(contracts, null, 2)}\n`;

export const contractsBesides = (
  setting: Pick<Setting, 'files'>,
  contract: Pick<SavedContract, 'path' | 'type'>,
) => contractsIn(setting).filter(({ path, type }) => path !== contract.path || type !== contract.type);

export const saveContract = ({ contents }: Workspace, contract: SavedContract) =>
  contents.write(CONTRACTS_FILE, printContracts([...contractsBesides(contents.get(), contract), contract]));

export interface ContractRequest extends Source {
  type: string;
  samples?: unknown[];
  fixtures?: string[];
  allow?: z.infer<typeof allowList>;
  /** The agent gave `samples`. */
  byAgent?: boolean;
}

export async function checkContract(workspace: Workspace, request: ContractRequest, signal: AbortSignal) {
  const { type, samples = [], allow = {}, byAgent } = request;
  const { subject } = await workspace.open(request, signal);
  const fixtures = (request.fixtures ?? []).map((name) => readFixture(subject, name));
  const notes = fixtures.flatMap(
    ({ path, fixture }) => cautionAbout(path, fixture, workspace.services.now()) ?? [],
  );
  if (byAgent && samples.length)
    notes.push('The agent gave these samples, so they are not evidence. Ask the user for real ones.');
  const evidence = [
    ...(byAgent ? [] : samples),
    ...fixtures.flatMap(({ fixture }) => (fixture.byAgent ? [] : fixture.samples)),
  ];

  const { compiler } = workspace.services;
  const { report, sampleCount, forSchema } = await compiler.compareSamples(
    projectOf(subject),
    subject.path,
    type,
    evidence,
  );
  if (forSchema?.length) {
    const issues = await schemaIssues(
      workspace.verifier.sandboxFor(subject, signal),
      subject,
      type,
      forSchema,
    );
    if (issues) {
      report.mismatched = issues.mismatched.filter(
        ({ path }) => !report.phantom.some((field) => field.path === path),
      );
      report.redacted = issues.redacted;
    } else
      notes.push(
        'The schema could not be run, so only its type was compared: not its refinements or coercions.',
      );
  }
  const { redacted, ...lists } = report;
  if (redacted.length)
    notes.push(
      `${redacted.join(', ')} could not be checked: it is named like a credential, so its text was redacted when the fixture was saved. Check the samples without saving them.`,
    );
  const isAllowed = ({ path }: { path: string }) => Object.hasOwn(allow, path);
  const allowed = report.unconsumed.filter(isAllowed).map(({ path }) => ({ path, reason: allow[path]! }));
  const unconsumed = report.unconsumed.filter((field) => !isAllowed(field));
  // A field that is optional or in an unseen variant may be real; the samples just do not show it.
  const refuted = report.mismatched.length > 0 || report.phantom.some(({ note }) => !note);
  const shown = evidence.length > 0 && !report.phantom.length && !redacted.length;
  return {
    verdict: refuted ? ('refuted' as const) : shown ? ('verified' as const) : ('unverified' as const),
    sampleCount: evidence.length && sampleCount,
    lists: { ...lists, unconsumed, allowed },
    notes,
  };
}
