import { existsSync } from 'node:fs';
import { isAbsolute } from 'node:path';
import { fileURLToPath } from 'node:url';
import { lazily } from '../core/async.ts';
import { isInside, realFolder, toDisk } from '../disk/paths.ts';
import { projectAt, type ProjectPlace } from '../disk/projects.ts';
import { releasesOf } from '../disk/releases.ts';
import { homeAt } from '../disk/repository.ts';
import type { AgentAnswer } from '../remote/agent-tools.ts';
import { toolNamed } from '../tools/table.ts';
import { createDriver, type Driver } from './driver.ts';

/** The project that the server was started in, if it was started in one. */
export function projectHere() {
  const { home } = projectAt('.');
  return home === undefined ? undefined : projectAt(toDisk(home));
}

/** The projects that a client's roots name. The one that the server was started in comes first. */
export function projectsIn(roots: { uri: string }[]) {
  const folders = roots.filter(({ uri }) => uri.startsWith('file:')).map(({ uri }) => fileURLToPath(uri));
  const named = folders.filter(existsSync).map(projectAt);
  const here = projectHere();
  const isNamed = here && named.some(({ root }) => isInside(root, here.root));
  return here && (isNamed || !named.length) ? [here, ...named] : named;
}

/** A workspace for each project that a call is about. With `watched`, the user follows the work in a tab. */
export function createDesks(watched: boolean) {
  const workspaces = lazily(() => import('./workspace.ts'));
  const opened = new Map<
    string | undefined,
    ReturnType<Awaited<ReturnType<typeof workspaces>>['openConfined']>
  >();
  let driver: Promise<Driver> | undefined;

  async function call(
    projects: ProjectPlace[],
    tool: string,
    input: unknown,
    signal: AbortSignal,
  ): Promise<AgentAnswer> {
    const { path } = Object(input) as { path?: unknown };
    const whole = typeof path === 'string' && isAbsolute(path) && existsSync(path) && realFolder(path);
    const project = projects.find(({ root }) => whole && isInside(root, whole)) ?? projects[0];
    const { openConfined } = await workspaces();
    if (!opened.has(project?.root)) opened.set(project?.root, openConfined(project));
    const desk = opened.get(project?.root)!;
    if (!watched) return desk.call(tool, input, [], signal);

    // A tab sees no disk, so it gets the project's versions, and what is about the project's files is answered here.
    const { disk } = desk.machine;
    disk.view.refresh();
    const { path: named } = Object(desk.withRelativePath(input)) as { path?: unknown };
    const isOnDisk =
      typeof named === 'string' &&
      !named.startsWith('node_modules/') &&
      desk.workspace.services.folder?.has(named);
    if (project && (tool === 'check_upgrade' || (isOnDisk && toolNamed(tool)?.readOnly)))
      return desk.call(tool, input, [], signal);
    driver ??= createDriver({
      visible: true,
      project: project?.home ? releasesOf(disk, homeAt(disk, project.home)) : undefined,
    });
    return (await driver).call(tool, input, signal);
  }

  return {
    call,
    dispose: () =>
      Promise.all([
        driver?.then(({ dispose }) => dispose()),
        ...[...opened.values()].map(({ dispose }) => dispose()),
      ]),
  };
}
