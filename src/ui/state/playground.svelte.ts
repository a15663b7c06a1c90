import { ofType, type AgentEvent } from '../../agent/events.ts';
import { toBase64 } from '../../core/base64.ts';
import { Failure } from '../../core/failure.ts';
import { emptyInstallation, type InstallProgress } from '../../packages/installer.ts';
import { declaredIn, type Lockfile } from '../../packages/lockfile.ts';
import { printSpec } from '../../packages/spec.ts';
import { integrityOf } from '../../packages/unpack.ts';
import type { RuntimeChoice } from '../../runtime/runtime.ts';
import { recordedResult, type Session } from '../../session/format.ts';
import { loadInto, restorePackages } from '../../session/restore.ts';
import type { Range, TargetChoice, TargetName } from '../../symbols/project.ts';
import { callTool, type InputOf, type ToolName, type ValueOf } from '../../tools/table.ts';
import type { CallOptions } from '../../tools/tool.ts';
import { isSameFinding, type Edit } from '../../verify/finding.ts';
import type { Setting } from '../../verify/subject.ts';
import type { InstallOptions } from '../../workspace/contents.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { Conversation } from './conversation.svelte.ts';
import { Operation } from './operation.svelte.ts';

/** The page has room for all of an answer. */
export const WHOLE = { maxChars: 500_000 };

export const PANELS = ['Result', 'Agent', 'Versions', 'Contracts', 'Terminal'] as const;

/** What the rest of the page asks of the editor, once it has loaded. */
export interface EditorHandle {
  reveal(range: Partial<Range>): void;
  apply(edits: Edit[]): void;
}

export type Result = ValueOf<'verify'> & { path: string; setting: Setting; chosenTarget: TargetChoice };

/** A tool's value, for the page, which shows a failure as an error. */
export async function valueOf<Name extends ToolName>(
  workspace: Workspace,
  name: Name,
  input: InputOf<Name>,
  options?: CallOptions,
) {
  const observation = await callTool(workspace, name, input, options);
  if (!observation.ok) throw new Failure(observation.code, observation.message);
  return observation.value as ValueOf<Name>;
}

const specsOf = (lockfile: Lockfile) => declaredIn(lockfile).map(printSpec).sort();

/** One session, as the page shows it. */
export class Playground {
  readonly workspace: Workspace;
  readonly conversation: Conversation;
  setting: Setting;
  path = $state('main.ts');
  /** A package's own file, opened by going to a definition. */
  packageFile = $state.raw<{ path: string; text: string }>();
  panel = $state<(typeof PANELS)[number]>('Result');
  target = $state<TargetChoice>('auto');
  /** What `auto` makes of the open file. */
  guessedTarget = $state<TargetName>();
  progress = $state.raw<InstallProgress>();
  editor?: EditorHandle;
  readonly installing = new Operation<{ warnings?: string[] }>();
  readonly verifying = new Operation<Result>();

  name = $state('');
  readonly #opened: Session;
  #tarballs: Session['tarballs'];

  constructor(workspace: Workspace, session: Session) {
    this.workspace = workspace;
    this.#opened = session;
    this.#tarballs = $state.raw(session.tarballs);
    this.name = session.name;
    this.target = session.target ?? 'auto';
    this.path = session.open ?? 'main.ts';
    this.conversation = new Conversation(workspace, session.events);
    loadInto(workspace, session);
    this.setting = $state.raw(workspace.contents.get());
    workspace.contents.subscribe((setting) => {
      this.setting = setting;
      if (!(this.path in setting.files) && this.path !== this.packageFile?.path)
        this.path = Object.keys(setting.files)[0] ?? 'main.ts';
    });
  }

  get dependencies() {
    return this.setting.installation.dependencies;
  }

  /** What the session asks for, installed yet or not. */
  get wanted() {
    return specsOf(this.setting.installation.lockfile);
  }

  get isForeign() {
    return this.#opened.foreign === true;
  }

  /** The verdict that the session came with, for as long as it is about what is shown. */
  get recorded() {
    const { files, lockfile, recorded, target = 'auto' } = this.#opened;
    return files === this.setting.files &&
      target === this.target &&
      String(specsOf(lockfile)) === String(this.wanted)
      ? recorded
      : undefined;
  }

  /** Whether a result is about the code, the packages and the target as they are now. */
  isCurrent(result: Result | undefined): result is Result {
    return result?.setting === this.setting && result.chosenTarget === this.target;
  }

  call<Name extends ToolName>(name: Name, input: InputOf<Name>, options?: CallOptions) {
    return valueOf(this.workspace, name, input, options);
  }

  callFromOutside(tool: string, input: unknown, signal?: AbortSignal) {
    if (!this.conversation.outsideCalls.length) this.panel = 'Agent';
    return this.conversation.callFromOutside(tool, input, signal);
  }

  #installWith(work: (options: InstallOptions) => Promise<{ warnings?: string[] }>) {
    this.progress = undefined;
    return this.installing.start((signal) =>
      work({ signal, onProgress: (progress) => (this.progress = progress) }),
    );
  }

  restore() {
    return this.#installWith((options) => restorePackages(this.workspace, this.snapshot(), options));
  }

  /** For packages that could not be restored, and that would make every other install fail too. */
  forgetPackages() {
    this.installing.reset();
    this.workspace.contents.replace({ files: this.setting.files, installation: emptyInstallation() });
  }

  install(packages: string[]) {
    return this.#installWith((options) => this.call('install', { packages }, options));
  }

  async installTarball(tarball: Uint8Array<ArrayBuffer>) {
    const [integrity] = await Promise.all([integrityOf(tarball), this.workspace.contents.settled()]);
    this.#tarballs = { ...this.#tarballs, [integrity]: toBase64(tarball) };
    await this.#installWith((options) =>
      this.workspace.contents.changePackages({ tarballs: [tarball] }, options),
    );
  }

  uninstall(name: string) {
    void this.installing.start((signal) =>
      this.call('uninstall', { packages: [name] }, { signal }).then(() => ({})),
    );
  }

  undo(events: AgentEvent[]) {
    return this.conversation.undo(events, this.#tarballs);
  }

  verify(path = this.path in this.setting.files ? this.path : 'main.ts') {
    this.panel = 'Result';
    void this.verifying.start(async (signal) => {
      const setting = await this.workspace.contents.settled();
      const { target } = this;
      // The verdict comes first, and what other versions say follows it.
      const verdict = await this.call('verify', { path, target, driftWaitMs: 0, ...WHOLE }, { signal });
      if (verdict.verdict === 'refuted') void this.#addDrift(path, setting, signal);
      return { ...verdict, path, setting, chosenTarget: target };
    });
  }

  async #addDrift(path: string, setting: Setting, signal: AbortSignal) {
    const later = await this.call(
      'check',
      { path, target: this.target, driftWaitMs: 60_000, ...WHOLE },
      { signal },
    ).catch(() => undefined);
    const shown = this.verifying.value;
    if (signal.aborted || shown?.setting !== setting) return;
    const findings = shown.findings.map(
      (old) => later?.findings.find((found) => isSameFinding(found, old)) ?? old,
    );
    this.verifying.value = { ...shown, findings };
  }

  async installAndVerify(spec: string) {
    if (await this.install([spec])) this.verify(this.verifying.value?.path);
  }

  useRuntime(choice: RuntimeChoice) {
    this.workspace.choice.set(choice);
  }

  /** Puts code in an empty file or a new one, so that nothing of the user's is replaced. */
  show(code: string, name = 'main.ts') {
    const { files } = this.setting;
    let path = name;
    for (let count = 2; files[path]?.trim() && files[path] !== code; count++)
      path = name.replace(/(\.\w+)?$/, `-${count}$1`);
    this.path = this.workspace.contents.write(path, code);
    this.panel = 'Result';
    this.verifying.reset();
  }

  snapshot(): Session {
    const { files, installation } = this.setting;
    const { lockfile, packages } = installation;
    const isRestored = packages.length > 0;
    // One that the agent replaced is kept for undoing that.
    const replaced = () => ofType(this.conversation.events, 'call').flatMap(({ changes = [] }) => changes);
    const inUse = ([integrity]: [string, string]) =>
      !isRestored || [...packages, ...replaced()].some((each) => each.integrity === integrity);
    const result = this.verifying.value;
    return {
      ...this.#opened,
      name: this.name,
      files,
      open: this.path in files ? this.path : undefined,
      target: this.target === 'auto' ? undefined : this.target,
      lockfile,
      pins: isRestored ? undefined : this.#opened.pins,
      tarballs: Object.fromEntries(Object.entries(this.#tarballs).filter(inUse)),
      events: this.conversation.events,
      recorded: this.isCurrent(result)
        ? recordedResult.parse({ ...result, stdout: result.run?.stdout.slice(0, 4000) })
        : this.recorded,
    };
  }

  dispose() {
    this.conversation.stop();
    void this.workspace.dispose();
  }
}
