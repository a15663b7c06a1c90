import { fromBase64 } from '../core/base64.ts';
import { Failure } from '../core/failure.ts';
import { toolNamed } from '../tools/table.ts';
import type { Holdings } from '../workspace/contents.ts';
import { allPackagesIn, packagesOf } from '../workspace/packages.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { ofType, type Action, type AgentEvent, type Change } from './events.ts';

/** A file's text, or what `install` takes after a package's name. */
function stateOf(holdings: Holdings, { what, name, language }: Pick<Change, 'what' | 'name' | 'language'>) {
  const { files } = holdings;
  if (what === 'file') return Object.hasOwn(files, name) ? files[name] : undefined;
  const found = packagesOf(holdings, language ?? 'typescript').dependencies.find(
    (dependency) => dependency.name === name,
  );
  return found?.aliasOf ? `npm:${found.aliasOf}@${found.version}` : found?.version;
}

/** Gives a function to call once the action has succeeded. What the user types meanwhile is not the agent's doing. */
export function watchChanges({ contents }: Workspace, { tool, input }: Action) {
  const traits = toolNamed(tool);
  const before = contents.get();
  const integrityOf = (name: string) =>
    before.installation.dependencies.find((each) => each.name === name)?.private &&
    before.installation.packages.find(({ path }) => path === `node_modules/${name}`)?.integrity;
  return () => {
    const after = contents.get();
    const path = traits?.changesFile?.(input ?? {})?.path;
    const packages = traits?.changesPackages ? [before, after].flatMap(allPackagesIn) : [];
    const distinct = new Map(packages.map((each) => [`${each.language} ${each.name}`, each]));
    const changes = [
      ...(path ? [{ what: 'file' as const, name: path }] : []),
      ...[...distinct.values()].map(({ name, language }) => ({
        what: 'package' as const,
        name,
        ...(language === 'python' ? { language } : { integrity: integrityOf(name) }),
      })),
    ]
      .map((thing) => ({ ...thing, before: stateOf(before, thing), after: stateOf(after, thing) }))
      .filter((change) => change.before !== change.after);
    return changes.length ? changes : undefined;
  };
}

/** For each thing that a task changed and that has not been undone: how it was at first, and how it was left. */
export function changesIn(events: AgentEvent[]) {
  const net = new Map<string, Change>();
  const standing = events.slice(events.findLastIndex(({ type }) => type === 'undo') + 1);
  for (const change of ofType(standing, 'call').flatMap(({ changes = [] }) => changes)) {
    const key = `${change.what} ${change.language} ${change.name}`;
    net.set(key, { ...(net.get(key) ?? change), after: change.after });
  }
  return [...net.values()].filter(({ before, after }) => before !== after);
}

/**
 * Puts back what the task of `events` changed. What has changed again since is `kept` as it is.
 * `tarballs` are the session's private packages.
 */
export async function undoTask(
  { contents, services }: Workspace,
  events: AgentEvent[],
  tarballs: Record<string, string> = {},
): Promise<AgentEvent> {
  const isAsLeft = (change: Change) => stateOf(contents.get(), change) === change.after;
  await contents.settled();
  const changes = changesIn(events);
  const kept = changes.filter((change) => !isAsLeft(change)).map(({ name }) => name);
  const undone = changes.filter((change) => change.what === 'package' && isAsLeft(change));
  const [packages, ofPython] = [
    undone.filter(({ language }) => !language),
    undone.filter(({ language }) => language),
  ];
  function tarballOf({ name, integrity }: Change) {
    if (integrity && !Object.hasOwn(tarballs, integrity))
      throw new Failure(
        'FILE_NOT_FOUND',
        `${name} came from a private file that this session lacks. Import it, then undo.`,
      );
    return integrity && tarballs[integrity];
  }
  // Packages go first, because only they can fail, and then nothing has changed.
  if (packages.length)
    await contents.changePackages({
      add: packages
        .filter((change) => change.before && !tarballOf(change))
        .map(({ name, before }) => `${name}@${before}`),
      tarballs: packages.flatMap((change) => tarballOf(change) || []).map(fromBase64),
      remove: packages.flatMap(({ name, before }) => (before ? [] : name)),
    });
  if (ofPython.length)
    await contents.changePython({
      add: ofPython.flatMap(({ name, before }) => (before ? `${name}==${before}` : [])),
      remove: ofPython.flatMap(({ name, before }) => (before ? [] : name)),
    });
  for (const { name, before } of changes.filter((change) => change.what === 'file' && isAsLeft(change))) {
    if (before === undefined) contents.delete(name);
    else contents.write(name, before);
  }
  return { type: 'undo', traceId: events[0]!.traceId, at: services.now(), kept };
}
