import { existsSync } from 'node:fs';
import { readSource } from '../disk/read-source.ts';
import type { Observation } from '../tools/observation.ts';
import { callTool, type ValueOf } from '../tools/table.ts';
import { CONTRACTS_FILE, contractsIn, type SavedContract } from '../workspace/contracts.ts';
import { storedFixturePath } from '../workspace/fixtures.ts';
import { openCheckout, type Checkout } from './checkout.ts';
import type { Outcome } from './outcome.ts';
import { Problem } from './problem.ts';
import { report } from './report.ts';

function findingsIn({ phantom, mismatched, unconsumed, alwaysNull, notes }: ValueOf<'check_contract'>) {
  const all = [
    ...phantom.map(({ path, note }) => [
      note ? 'warning' : 'error',
      'phantom',
      `${path} is declared and never seen. ${note ?? ''}`,
    ]),
    ...mismatched.map(({ path, expected, got, sample }) => [
      'error',
      'mismatched',
      `${path} should be ${expected}, but sample ${sample} has ${got}.`,
    ]),
    ...unconsumed.map(({ path }) => ['warning', 'unconsumed', `${path} is seen and not declared.`]),
    ...alwaysNull.map(({ path, note }) => [
      'warning',
      'always-null',
      `${path} is always null. ${note ?? ''}`,
    ]),
    ...notes.map((note) => ['warning', 'evidence', note]),
  ] as ['error' | 'warning', string, string][];
  return all.map(([severity, kind, message]) => ({ severity, kind, message: message.trim() }));
}

async function recheck(
  checkout: Checkout,
  { path: file, type, fixtures, allow }: SavedContract,
): Promise<Outcome> {
  const text = readSource(file);
  const { workspace, path } = await checkout.open(file);
  const samples = [...new Set(fixtures.map((name) => storedFixturePath(name, existsSync)))].map((sample) =>
    workspace.contents.write(sample, readSource(sample)),
  );
  const observation = (await callTool(workspace, 'check_contract', {
    path,
    type,
    fixtures: samples,
    allow,
    maxChars: 200_000,
  })) as Observation<ValueOf<'check_contract'>>;
  for (const sample of samples) workspace.contents.delete(sample);
  if (!observation.ok) throw new Problem(`${file} ${type}: ${observation.message}`);
  const line =
    text
      .split('\n')
      .findIndex((each) => /\b(?:type|interface|const|class) ([\w$]+)/.exec(each)?.[1] === type) + 1 || 1;
  return {
    file,
    type,
    verdict: observation.value.verdict,
    findings: findingsIn(observation.value).map((found) => ({ ...found, file, line })),
  };
}

/** Holds the contracts of the current folder against their fixtures. It captures nothing, so CI needs no network for them. */
export async function doctor({ json }: { json?: boolean }) {
  if (!existsSync(CONTRACTS_FILE))
    throw new Problem(
      `There is no ${CONTRACTS_FILE} here. Save a contract in the app, and download the session as a project.`,
    );
  const contracts = contractsIn({ files: { [CONTRACTS_FILE]: readSource(CONTRACTS_FILE) } });
  if (!contracts.length) throw new Problem(`${CONTRACTS_FILE} lists no contract.`);
  const checkout = await openCheckout();
  async function* outcomes() {
    for (const contract of contracts) yield recheck(checkout, contract);
  }
  return report(outcomes(), json).finally(checkout.dispose);
}
