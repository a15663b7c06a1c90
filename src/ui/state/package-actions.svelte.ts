import { fromBase64, toBase64 } from '../../core/base64.ts';
import { asFailure } from '../../core/failure.ts';
import type { Language } from '../../core/language.ts';
import { emptyInstallation, type InstallProgress } from '../../packages/installer.ts';
import { declaredIn } from '../../packages/lockfile.ts';
import { printSpec } from '../../packages/spec.ts';
import { integrityOf } from '../../packages/unpack.ts';
import { nameInRequirement, type Environment } from '../../python/environment.ts';
import type { Session } from '../../session/format.ts';
import { privatePackagesIn } from '../../session/private-packages.ts';
import { restorePackages, restorePython } from '../../session/restore.ts';
import type { InstallOptions } from '../../workspace/contents.ts';
import { pinsOf } from '../../workspace/wanted-lock.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import type { UndoStack } from './undo.svelte.ts';
import { valueOf } from './value-of.ts';

const distinct = (messages: string[]) => [...new Set(messages)];

/** What the user does to a session's packages. Each action waits its turn in the workspace, so none cancels another. */
export class PackageActions {
  readonly #workspace: Workspace;
  readonly #undos: UndoStack;
  readonly #isForeign?: boolean;
  #pending = $state.raw<AbortController[]>([]);
  /** Private packages in base64, by integrity. */
  tarballs: Session['tarballs'];
  /** By name, the integrity of each private package that the last restore may have set aside. */
  setAsideTarballs: Session['setAsideTarballs'];
  progress = $state.raw<InstallProgress>();
  /** Those of every action since the last time that none was under way. */
  errors = $state.raw<string[]>([]);
  warnings = $state.raw<string[]>([]);

  constructor(workspace: Workspace, undos: UndoStack, { tarballs, setAsideTarballs, foreign }: Session) {
    this.#workspace = workspace;
    this.#undos = undos;
    this.#isForeign = foreign;
    this.tarballs = $state.raw(tarballs);
    this.setAsideTarballs = $state.raw(setAsideTarballs);
  }

  get busy() {
    return this.#pending.length > 0;
  }

  get waitingCount() {
    return Math.max(0, this.#pending.length - 1);
  }

  /** Tells whether it succeeded. */
  async #do(work: (options: InstallOptions) => Promise<{ warnings?: string[] }>) {
    if (!this.busy) [this.errors, this.warnings] = [[], []];
    const action = new AbortController();
    const signal = AbortSignal.any([action.signal, this.#workspace.lifetime]);
    this.#pending = [...this.#pending, action];
    try {
      const { warnings = [] } = await work({ signal, onProgress: (progress) => (this.progress = progress) });
      this.warnings = distinct([...this.warnings, ...warnings]);
      return true;
    } catch (error) {
      if (!signal.aborted) this.errors = distinct([...this.errors, asFailure(error).onScreen]);
      return false;
    } finally {
      this.#pending = this.#pending.filter((other) => other !== action);
      this.progress = undefined;
    }
  }

  /** Cancels the action that is under way. Those that wait go on. */
  cancel() {
    this.#pending[0]?.abort();
    this.#pending = this.#pending.slice(1);
  }

  /** Neither language's failure keeps the other's packages away. */
  async restore() {
    const workspace = this.#workspace;
    const { tarballs, setAsideTarballs } = this;
    const { lockfile } = workspace.contents.get().installation;
    // The lockfile forgets the integrity of a package that it sets aside, so that is noted first.
    this.setAsideTarballs = Object.fromEntries(privatePackagesIn({ lockfile, tarballs, setAsideTarballs }));
    const session = { tarballs, setAsideTarballs: this.setAsideTarballs, foreign: this.#isForeign };
    const restored = [this.#do((options) => restorePackages(workspace, session, options))];
    if (workspace.contents.get().python)
      restored.push(this.#do((options) => restorePython(workspace, options)));
    return (await Promise.all(restored)).every(Boolean);
  }

  /** `usualLanguage` is for names whose spelling does not tell. */
  install(packages: string[], usualLanguage?: Language) {
    return this.#do((options) =>
      valueOf(this.#workspace, 'install', { packages }, { ...options, usualLanguage }),
    );
  }

  async installTarball(tarball: Uint8Array<ArrayBuffer>) {
    const integrity = await integrityOf(tarball);
    this.tarballs = { ...this.tarballs, [integrity]: toBase64(tarball) };
    return this.#do((options) => this.#workspace.contents.changePackages({ tarballs: [tarball] }, options));
  }

  remove(name: string) {
    const { contents } = this.#workspace;
    return this.#do((options) =>
      contents.withPackages(async (changePackages) => {
        const before = contents.get().installation;
        const after = await changePackages({ remove: [name] });
        const spec = declaredIn(before.lockfile).find(({ alias }) => alias === name);
        const placed = before.packages.find(({ path }) => path === `node_modules/${name}`);
        const tarball = placed && this.tarballs[placed.integrity];
        const request = tarball ? { tarballs: [fromBase64(tarball)] } : { add: spec && [printSpec(spec)] };
        if (spec)
          this.#undos.offer(`Removed ${printSpec(spec)}.`, async () => {
            // While nothing else has changed, the whole tree can be as it was.
            if ((await contents.settled()).installation === after)
              contents.replace({ ...contents.get(), installation: before });
            else await contents.changePackages(request);
          });
        return after;
      }, options),
    );
  }

  removePython(name: string) {
    const { contents } = this.#workspace;
    return this.#do((options) =>
      contents.withPython(async (changePython) => {
        const { python: before } = contents.get();
        const add = before?.lock.requirements.filter((each) => nameInRequirement(each) === name) ?? [];
        const after = await changePython({ remove: [name] });
        const pins = before && pinsOf(before.lock);
        if (add.length)
          this.#undos.offer(`Removed ${add.join(', ')}.`, () => contents.changePython({ add, pins }));
        return after;
      }, options),
    );
  }

  /** For packages that could not be restored, and that would make every other install fail too. */
  forget() {
    const { contents } = this.#workspace;
    const { installation, python } = contents.get();
    const specs = declaredIn(installation.lockfile).map(printSpec);
    this.errors = [];
    if (python && !python.dependencies.length) this.#forgetPython(python);
    if (specs.length <= installation.dependencies.length) return;
    const lockfile = { ...emptyInstallation().lockfile, withheld: installation.lockfile.withheld };
    contents.replace({ ...contents.get(), installation: { ...emptyInstallation(), lockfile } });
    this.#undos.offer(`Went on without ${specs.join(', ')}.`, async () => {
      const { dependencies } = (await contents.settled()).installation;
      if (dependencies.length) await contents.changePackages({ add: specs });
      else contents.replace({ ...contents.get(), installation });
    });
  }

  #forgetPython(python: Environment) {
    const { contents } = this.#workspace;
    const { requirements } = python.lock;
    contents.replace({ ...contents.get(), python: undefined });
    this.#undos.offer(`Went on without ${requirements.join(', ')}.`, async () => {
      if ((await contents.settled()).python) await contents.changePython({ add: requirements });
      else contents.replace({ ...contents.get(), python });
    });
  }
}
