import { ofType, type AgentEvent } from '../../agent/events.ts';
import { Failure } from '../../core/failure.ts';
import { isPythonFile, type Language } from '../../core/language.ts';
import { declaredIn, pinsIn, type Lockfile } from '../../packages/lockfile.ts';
import { printSpec } from '../../packages/spec.ts';
import { isDataFile } from '../../pasted/file-names.ts';
import type { RuntimeChoice } from '../../runtime/runtime.ts';
import { recordedResult, type Session } from '../../session/format.ts';
import { tarballsInUse } from '../../session/private-packages.ts';
import { loadInto } from '../../session/restore.ts';
import type { Range, TargetChoice, TargetName } from '../../symbols/project.ts';
import type { InputOf, ToolName, ValueOf } from '../../tools/table.ts';
import type { CallOptions } from '../../tools/tool.ts';
import { isSameFinding, type Edit } from '../../verify/finding.ts';
import type { Holdings } from '../../workspace/contents.ts';
import { languageOfPath, pathFitting } from '../../workspace/languages.ts';
import { allPackagesIn } from '../../workspace/packages.ts';
import { NO_SURROUNDINGS } from '../../workspace/surroundings.ts';
import { pinsOf } from '../../workspace/wanted-lock.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { changeSince, isSameFiles, type Based, type Basis } from './basis.ts';
import { Conversation } from './conversation.svelte.ts';
import { createFileActions } from './file-actions.ts';
import { Operation } from './operation.svelte.ts';
import { PackageActions } from './package-actions.svelte.ts';
import { UndoStack } from './undo.svelte.ts';
import { valueOf, WHOLE } from './value-of.ts';

export const PANELS = ['Result', 'Preview', 'Agent', 'Versions', 'Contracts', 'Terminal'] as const;

/** What the rest of the page asks of the editor, once it has loaded. */
export interface EditorHandle {
  reveal(range: Partial<Range>): void;
  apply(edits: Edit[]): void;
  cursorLine(): number;
}

export type Result = Based<ValueOf<'verify'> & { path: string }>;

const specsOf = (lockfile: Lockfile) => declaredIn(lockfile).map(printSpec).sort();

/** Whether a workspace asks for the packages of a session, and has each version that the session names. */
function holdsAllOf({ installation: { lockfile }, python }: Holdings, then: Session) {
  const asked = (npm: Lockfile, pip?: Session['python']) =>
    String([specsOf(npm), pip?.requirements.toSorted()]);
  const pins = (npm: Lockfile, pip?: Session['python']) => [...pinsIn(npm), ...(pip ? pinsOf(pip) : [])];
  const now = new Set(pins(lockfile, python?.lock));
  return (
    asked(lockfile, python?.lock) === asked(then.lockfile, then.python) &&
    pins(then.lockfile, then.python).every((pin) => now.has(pin))
  );
}

/** One session, as the page shows it. */
export class Playground {
  readonly workspace: Workspace;
  readonly conversation: Conversation;
  readonly undos = new UndoStack();
  readonly files: ReturnType<typeof createFileActions>;
  readonly packages: PackageActions;
  readonly verifying = new Operation<Result>();
  setting: Holdings;
  name = $state('');
  /** A package's own file, opened by going to a definition. */
  packageFile = $state.raw<{ path: string; text: string }>();
  panel = $state<(typeof PANELS)[number]>('Result');
  target = $state<TargetChoice>('auto');
  /** What `auto` makes of the open file. */
  guessedTarget = $state<TargetName>();
  oversized = $state<Basis['oversized']>();
  /** Verify was pressed on the open file, which is not code of this session. */
  isDeclined = $state(false);
  /** What was typed into the dialog for variables and replies, so that closing it loses nothing. */
  readonly drafts = $state<{ env?: string; envProblem?: string; reply: string }>({ reply: '' });
  editor?: EditorHandle;

  readonly #opened: Session;
  readonly #openedSurroundings: Holdings['surroundings'];
  #path = $state('main.ts');
  #lastCodePath = $state<string>();
  #rules: Pick<Basis, 'runtime' | 'policy'>;
  #hasRecordedPackages = $state(true);
  #hasVerified = $state(false);
  /** The integrities of the private packages that the agent replaced or removed. Undoing that needs their tarballs. */
  readonly #keptForUndo = $derived.by(() =>
    ofType(this.conversation.events, 'call').flatMap(({ changes = [] }) =>
      changes.flatMap(({ integrity }) => integrity ?? []),
    ),
  );

  constructor(workspace: Workspace, session: Session) {
    const { contents, choice, policy } = (this.workspace = workspace);
    this.#opened = session;
    this.name = session.name;
    this.target = session.target ?? 'auto';
    this.conversation = new Conversation(workspace, session.events);
    this.files = createFileActions(workspace, this.undos, (path) => (this.path = path));
    this.packages = new PackageActions(workspace, this.undos, session);
    loadInto(workspace, session);
    this.setting = $state.raw(contents.get());
    this.#openedSurroundings = contents.get().surroundings;
    this.#rules = $state.raw({ runtime: choice.get(), policy: policy.get() });
    this.path =
      session.open ??
      (Object.hasOwn(session.files, 'main.py') && !Object.hasOwn(session.files, 'main.ts')
        ? 'main.py'
        : 'main.ts');
    contents.subscribe((setting) => this.#follow(setting));
    for (const rule of [choice, policy])
      rule.subscribe(() => (this.#rules = { runtime: choice.get(), policy: policy.get() }));
  }

  #follow(setting: Holdings) {
    if (setting.installation !== this.setting.installation || setting.python !== this.setting.python) {
      // Its text is that of a version which may be gone.
      this.packageFile = undefined;
      this.#hasRecordedPackages = holdsAllOf(setting, this.#opened);
    }
    this.setting = setting;
    if (!this.files.has(this.path) && this.path !== this.packageFile?.path) this.#showOwnFile();
  }

  #showOwnFile() {
    this.path = this.codePath ?? Object.keys(this.setting.files)[0] ?? 'main.ts';
  }

  #isCode = (path: string) => Object.hasOwn(this.setting.files, path) && !isDataFile(path);

  /** The file that is open. */
  get path() {
    return this.#path;
  }

  set path(path) {
    this.#path = path;
    this.isDeclined = false;
    if (this.#isCode(path)) this.#lastCodePath = path;
  }

  /** The open file if it is the session's own code, or else the one that was open last. */
  get codePath() {
    return [this.path, this.#lastCodePath ?? '', ...Object.keys(this.setting.files)].find(this.#isCode);
  }

  /** The language of the file of code that is open, or was open last. */
  get language(): Language {
    return languageOfPath(this.codePath) ?? 'typescript';
  }

  closePackageFile() {
    this.packageFile = undefined;
    if (!this.files.has(this.path)) this.#showOwnFile();
  }

  get surroundings() {
    return this.setting.surroundings ?? NO_SURROUNDINGS;
  }

  get dependencies() {
    return allPackagesIn(this.setting);
  }

  /** What the session asks for, installed yet or not. */
  get wanted() {
    const { installation, python } = this.setting;
    return [...specsOf(installation.lockfile), ...(python?.lock.requirements ?? [])];
  }

  /** What it asks of each registry whose packages are not all there. */
  get missing() {
    const { installation, python } = this.setting;
    const ofNpm = specsOf(installation.lockfile);
    return [
      ...(ofNpm.length > installation.dependencies.length ? ofNpm : []),
      ...(python && !python.dependencies.length ? python.lock.requirements : []),
    ];
  }

  /** An install of what the session asks for has failed or was cancelled. */
  get isMissingPackages() {
    return !this.packages.busy && this.missing.length > 0;
  }

  get isForeign() {
    return this.#opened.foreign === true;
  }

  /** The verdict that the session was opened with, for as long as its code, packages and replies are as they were. */
  get recorded() {
    const { files, recorded, target = 'auto' } = this.#opened;
    const holds =
      isSameFiles(files, this.setting.files) &&
      target === this.target &&
      this.#hasRecordedPackages &&
      this.#openedSurroundings === this.setting.surroundings;
    return holds && !this.#hasVerified && !this.oversized ? recorded : undefined;
  }

  get basis(): Basis {
    return { ...this.setting, ...this.#rules, target: this.target, oversized: this.oversized };
  }

  /** What work that starts now will be about, once the installs that it must wait for have ended. */
  async settledBasis() {
    if (this.isMissingPackages) void this.packages.restore();
    await this.workspace.contents.settled();
    if (this.oversized)
      throw new Failure(
        'LIMIT_EXCEEDED',
        `The text of ${this.oversized} is over the limit, so it cannot be checked. Shorten it.`,
      );
    return this.basis;
  }

  /** Why a result is out of date, if it is. */
  changeSince(result: { basis: Basis } | undefined) {
    return result && changeSince(result.basis, this.basis);
  }

  isCurrent(result: Result | undefined): result is Result {
    return result !== undefined && !this.changeSince(result);
  }

  call<Name extends ToolName>(name: Name, input: InputOf<Name>, options?: CallOptions) {
    return valueOf(this.workspace, name, input, options);
  }

  callFromOutside(tool: string, input: unknown, signal?: AbortSignal) {
    if (!this.conversation.outsideCalls.length) this.panel = 'Agent';
    return this.conversation.callFromOutside(tool, input, signal);
  }

  undo(events: AgentEvent[]) {
    return this.conversation.undo(events, this.packages.tarballs);
  }

  verify(asked = this.path) {
    this.panel = 'Result';
    this.isDeclined = !this.#isCode(asked);
    if (this.isDeclined) return;
    const path = isPythonFile(asked) ? asked : this.files.fitToText(asked);
    this.path = path;
    this.#hasVerified = true;
    void this.verifying.start(async (signal) => {
      const basis = await this.settledBasis();
      // The verdict comes first, and what other versions say follows it.
      const input = { path, target: basis.target, ...WHOLE };
      const result = {
        ...(await this.call('verify', { ...input, driftWaitMs: 0 }, { signal })),
        path,
        basis,
      };
      if (result.verdict === 'refuted' && !this.changeSince(result))
        void this.#addDrift(input, basis, signal);
      return result;
    });
  }

  async #addDrift(input: InputOf<'check'>, basis: Basis, signal: AbortSignal) {
    const later = await this.call('check', { ...input, driftWaitMs: 60_000 }, { signal }).catch(
      () => undefined,
    );
    const shown = this.verifying.value;
    if (signal.aborted || shown?.basis !== basis) return;
    const findings = shown.findings.map(
      (old) => later?.findings.find((found) => isSameFinding(found, old)) ?? old,
    );
    this.verifying.value = { ...shown, findings };
  }

  async installAndVerify(spec: string, path: string, language?: Language) {
    if (await this.packages.install([spec], language)) this.verify(path);
  }

  useRuntime(choice: RuntimeChoice) {
    this.workspace.choice.set(choice);
  }

  /** Puts code in an empty file or a new one, so that nothing of the user's is replaced. */
  show(code: string, name = pathFitting('main.ts', code) ?? 'main.ts') {
    this.files.put(name, code);
    this.panel = 'Result';
    this.verifying.reset();
  }

  /** `isToLeave` drops each private package that is kept only for undoing: it is not on show, so nobody expects to send it. */
  snapshot({ isToLeave = false } = {}): Session {
    const { files, installation, python } = this.setting;
    const { lockfile } = installation;
    const { env, routes } = this.surroundings;
    const { tarballs, setAsideTarballs } = this.packages;
    const result = this.verifying.value;
    const { python: _python, setAsideTarballs: _setAside, ...opened } = this.#opened;
    return {
      ...opened,
      name: this.name,
      files,
      open: Object.hasOwn(files, this.path) ? this.path : this.codePath,
      target: this.target === 'auto' ? undefined : this.target,
      env: Object.keys(env).length ? env : undefined,
      routes: routes.length ? routes : undefined,
      lockfile,
      ...(python && { python: python.lock }),
      ...tarballsInUse({ lockfile, tarballs, setAsideTarballs }, isToLeave ? [] : this.#keptForUndo),
      events: this.conversation.events,
      recorded: this.isCurrent(result)
        ? recordedResult.parse({ ...result, stdout: result.run?.stdout.slice(0, 4000), isOwn: true })
        : this.recorded,
    };
  }

  dispose() {
    this.conversation.stop();
    void this.workspace.dispose();
  }
}
