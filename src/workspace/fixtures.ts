import { Failure } from '../core/failure.ts';
import { publicAddress } from '../verify/contracts/credentials.ts';
import { captureFixture, parseFixture, printFixture, type Fixture } from '../verify/contracts/fixture.ts';
import type { Samples } from '../verify/contracts/samples.ts';
import type { Setting } from '../verify/subject.ts';
import { fileNotFound } from './contents.ts';
import { workspacePath } from './paths.ts';
import type { Workspace } from './workspace.ts';

/** `users` and `fixtures/users.json` name the same fixture. */
export const fixturePath = (name: string) =>
  workspacePath(
    name.includes('/') ? name : `fixtures/${name.replace(/\.(json|jsonl|ndjson|har)$/i, '')}.json`,
  );

export const fixturesIn = ({ files }: Setting) =>
  Object.entries(files).flatMap(([path, text]) => {
    const fixture = path.endsWith('.json') && parseFixture(text);
    return fixture ? [{ path, fixture }] : [];
  });

export function readFixture({ files }: Setting, name: string) {
  const path = fixturePath(name);
  if (!Object.hasOwn(files, path)) throw fileNotFound(path);
  const fixture = parseFixture(files[path]!);
  if (!fixture) throw new Failure('INVALID_INPUT', `${path} is not a fixture. Make one with save_fixture.`);
  return { path, fixture };
}

export function saveFixture(
  { contents, services }: Workspace,
  name: string,
  read: Samples,
  byAgent?: boolean,
) {
  const { samples, status, source = 'pasted', capturedAt = new Date(services.now()).toISOString() } = read;
  const safeSource =
    /^https?:/i.test(source) && URL.canParse(source) ? publicAddress(source).address : source;
  const fixture: Fixture = { fixture: 1, source: safeSource, capturedAt, status, byAgent, samples };
  return contents.write(fixturePath(name), printFixture(fixture));
}

/** Not a tool: an address is a way to send data out, so only the user may name one. */
export async function capture(
  workspace: Workspace,
  name: string,
  address: string,
  signal = workspace.lifetime,
) {
  const fixture = await captureFixture(address.trim(), workspace.services, signal);
  return workspace.contents.write(fixturePath(name), printFixture(fixture));
}
