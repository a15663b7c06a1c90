import pLimit from 'p-limit';
import { z } from 'zod';
import { messageOf } from '../core/failure.ts';
import { jsonIfValid } from '../core/json.ts';
import { declaredIn, npmFiles, readNpmLockfile, settingsOf, type Lockfile } from '../packages/lockfile.ts';
import { npmCi, readIfThere, writeFiles, type Container } from '../runtime/webcontainer/container.ts';
import { readFolder } from '../runtime/webcontainer/read-folder.ts';
import type { Contents } from './contents.ts';
import { NPM_FILES } from './paths.ts';

/** npm writes many files in a row. */
const QUIET_MS = 300;

/** Keeps a folder of the container and the workspace in step, both ways. Only what changed on a side is carried over. */
export async function mirror(
  container: Container,
  folder: string,
  contents: Contents,
  onProblem: (message: string) => void,
) {
  const turn = pLimit(1);
  const inTurn = (work: () => Promise<void>) =>
    turn(work).catch((error: unknown) => onProblem(messageOf(error)));
  /** What both sides last agreed on. */
  const agreed = new Map<string, string>();
  let installed: { lockfile: Lockfile; text: string } | undefined;

  async function pushPackages(lockfile: Lockfile) {
    const ours = npmFiles(lockfile);
    // Scripts and other fields that were added in the terminal stay.
    const theirs = jsonIfValid(
      z.looseObject({}),
      (await readIfThere(container, `${folder}/package.json`)) ?? '{}',
    );
    if (!theirs) throw new Error("The terminal's package.json is not valid JSON. Mend it or delete it.");
    installed = { lockfile, text: ours['package-lock.json'] };
    const merged = {
      ...theirs,
      dependencies: undefined,
      devDependencies: undefined,
      ...JSON.parse(ours['package.json']),
    };
    await writeFiles(container, folder, { ...ours, 'package.json': `${JSON.stringify(merged, null, 2)}\n` });
    await npmCi(container, folder);
  }

  async function push() {
    const { files, installation } = contents.get();
    for (const path of [...agreed.keys()].filter((old) => !Object.hasOwn(files, old))) {
      await container.fs.rm(`${folder}/${path}`, { force: true });
      agreed.delete(path);
    }
    const changed = Object.entries(files).filter(([path, text]) => agreed.get(path) !== text);
    await writeFiles(container, folder, Object.fromEntries(changed));
    for (const [path, text] of changed) agreed.set(path, text);
    if (installation.lockfile !== installed?.lockfile) await pushPackages(installation.lockfile);
  }

  async function pullPackages(text: string) {
    installed!.text = text;
    const before = contents.get().installation.lockfile;
    const asked = declaredIn(before).map(({ alias }) => alias);
    const chosenForUser = (alias: string) =>
      alias.startsWith('@types/') && !asked.includes(alias) && `node_modules/${alias}` in before.packages;
    const { lockfile, declared } = readNpmLockfile(text);
    const add = declared.filter(({ alias }) => !chosenForUser(alias)).map(({ spec }) => spec);
    installed!.lockfile = (
      await contents.changePackages({
        lockfile: { ...lockfile, withheld: before.withheld },
        add,
        ...settingsOf(before),
      })
    ).lockfile;
  }

  async function pull() {
    const disk = await readFolder(container, folder);
    const lockText = disk.get('package-lock.json');
    for (const path of NPM_FILES) disk.delete(path);
    for (const path of [...agreed.keys()].filter((old) => !disk.has(old))) {
      // It may only be hidden, binary or too large.
      if ((await readIfThere(container, `${folder}/${path}`)) !== undefined) continue;
      if (contents.get().files[path] === agreed.get(path)) contents.delete(path);
      agreed.delete(path);
    }
    if (lockText && installed && lockText !== installed.text) void inTurn(() => pullPackages(lockText));
    for (const [path, text] of disk) {
      if (agreed.get(path) === text) continue;
      contents.write(path, text);
      agreed.set(path, text);
    }
  }

  await container.fs.mkdir(folder, { recursive: true });
  const unsubscribe = contents.subscribe(() => void inTurn(push));
  await turn(() => {});
  let timer: ReturnType<typeof setTimeout> | undefined;
  const watcher = container.fs.watch(folder, { recursive: true }, () => {
    clearTimeout(timer);
    timer = setTimeout(() => inTurn(pull), QUIET_MS);
  });
  return () => (clearTimeout(timer), unsubscribe(), turn.clearQueue(), watcher.close());
}
