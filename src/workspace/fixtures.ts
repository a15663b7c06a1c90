import { Failure } from '../core/failure.ts';
import { isSourceFile } from '../symbols/project.ts';
import { publicAddress } from '../verify/contracts/credentials.ts';
import { captureFixture, parseFixture, printFixture, type Fixture } from '../verify/contracts/fixture.ts';
import type { Samples } from '../verify/contracts/samples.ts';
import type { Setting } from '../verify/subject.ts';
import { fileNotFound } from './contents.ts';
import { workspacePath } from './paths.ts';
import type { Workspace } from './workspace.ts';

/** `users` and `fixtures/users.json` name the same fixture. A name such as `GET /orders` is not a path. */
export function fixturePath(name: string) {
  if (/^\S*\/.*\.json$/i.test(name.trim())) return workspacePath(name);
  const stem = name
    .trim()
    .replace(/^(\.\/)?(fixtures\/)?|\.(json|jsonl|ndjson|har)$/gi, '')
    .replace(/\s*[\\/:*?"<>|]+\s*/g, '-')
    .replace(/^-+|-+$/g, '');
  return workspacePath(`fixtures/${stem || 'samples'}.json`);
}

/** Where to read a fixture. A contract may also name one by a path that does not end in `.json`. */
export const storedFixturePath = (name: string, exists: (path: string) => boolean) =>
  name.includes('/') && !exists(fixturePath(name)) && exists(workspacePath(name))
    ? workspacePath(name)
    : fixturePath(name);

export const fixturesIn = ({ files }: Pick<Setting, 'files'>) =>
  Object.entries(files).flatMap(([path, text]) => {
    const fixture = !isSourceFile(path) && parseFixture(text);
    return fixture ? [{ path, fixture }] : [];
  });

export function readFixture({ files }: Setting, name: string) {
  const path = storedFixturePath(name, (each) => Object.hasOwn(files, each));
  if (!Object.hasOwn(files, path)) throw fileNotFound(path);
  const fixture = parseFixture(files[path]!);
  if (!fixture)
    throw Failure.advising('INVALID_INPUT', `${path} is not a fixture.`, {
      tools: 'Make one with save_fixture.',
      screen: 'Undo your edit of it, or save its samples again under Contracts.',
    });
  return { path, fixture };
}

/** It may take the place of another fixture, and of no other file. */
export function writeFixture({ contents }: Workspace, path: string, fixture: Fixture) {
  const { files } = contents.get();
  if (Object.hasOwn(files, path) && files[path]!.trim() && !parseFixture(files[path]!))
    throw new Failure(
      'INVALID_INPUT',
      `${path} is there already, and is not a fixture. Choose another name.`,
    );
  const { text, redacted } = printFixture(fixture);
  return { path: contents.write(path, text), redacted };
}

export function fixtureOf({ services }: Workspace, read: Samples, byAgent?: boolean): Fixture {
  const { samples, status, source = 'pasted', capturedAt = new Date(services.now()).toISOString() } = read;
  const safeSource =
    /^https?:/i.test(source) && URL.canParse(source) ? publicAddress(source).address : source;
  return { fixture: 1, source: safeSource, capturedAt, status, byAgent, samples };
}

/** Not a tool: an address is a way to send data out, so only the user may name one. */
export const capture = (workspace: Workspace, address: string, signal = workspace.lifetime) =>
  captureFixture(address.trim(), workspace.services, signal);
