import { Failure } from '../../core/failure.ts';
import type { InstallProgress } from '../../packages/installer.ts';
import type { RuntimeChoice } from '../../runtime/runtime.ts';
import type { Range } from '../../symbols/project.ts';
import { callTool, type InputOf, type ToolName, type ValueOf } from '../../tools/table.ts';
import type { CallOptions } from '../../tools/tool.ts';
import type { Edit } from '../../verify/finding.ts';
import type { Setting } from '../../verify/subject.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import type { Example } from '../examples.ts';
import { Conversation } from './conversation.svelte.ts';
import { Task } from './task.svelte.ts';

/** The page has room for all of an answer. */
export const WHOLE = { maxChars: 500_000 };

export const PANELS = ['Result', 'Agent', 'Versions', 'Contracts', 'Terminal'] as const;

/** What the rest of the page asks of the editor, once it has loaded. */
export interface EditorHandle {
  reveal(range: Partial<Range>): void;
  apply(edits: Edit[]): void;
}

/** One workspace, as the page shows it. */
export class Playground {
  readonly workspace: Workspace;
  readonly conversation: Conversation;
  setting: Setting;
  path = $state('main.ts');
  /** A package's own file, opened by going to a definition. */
  borrowed = $state.raw<{ path: string; text: string }>();
  panel = $state<(typeof PANELS)[number]>('Result');
  progress = $state.raw<InstallProgress>();
  editor?: EditorHandle;
  readonly installing = new Task<{ warnings?: string[] }>();
  readonly verifying = new Task<ValueOf<'verify'> & { path: string; setting: Setting }>();

  constructor(workspace: Workspace) {
    this.workspace = workspace;
    this.conversation = new Conversation(workspace, []);
    this.setting = $state.raw(workspace.contents.get());
    workspace.contents.subscribe((setting) => {
      this.setting = setting;
      if (!(this.path in setting.files) && this.path !== this.borrowed?.path)
        this.path = Object.keys(setting.files)[0] ?? 'main.ts';
    });
  }

  get dependencies() {
    return this.setting.installation.dependencies;
  }

  async call<Name extends ToolName>(name: Name, input: InputOf<Name>, options?: CallOptions) {
    const observation = await callTool(this.workspace, name, input, options);
    if (!observation.ok) throw new Failure(observation.code, observation.message);
    return observation.value as ValueOf<Name>;
  }

  install(packages: string[]) {
    this.progress = undefined;
    return this.installing.start((signal) =>
      this.call('install', { packages }, { signal, onProgress: (progress) => (this.progress = progress) }),
    );
  }

  uninstall(name: string) {
    void this.installing.start((signal) =>
      this.call('uninstall', { packages: [name] }, { signal }).then(() => ({})),
    );
  }

  verify(path = this.path in this.setting.files ? this.path : 'main.ts') {
    this.panel = 'Result';
    void this.verifying.start(async (signal) => {
      const setting = await this.workspace.contents.settled();
      // The verdict comes first, and what other versions say follows it.
      const verdict = await this.call('verify', { path, driftWaitMs: 0, ...WHOLE }, { signal });
      if (verdict.verdict === 'refuted') void this.#addDrift(path, setting, signal);
      return { ...verdict, path, setting };
    });
  }

  async #addDrift(path: string, setting: Setting, signal: AbortSignal) {
    const later = await this.call('check', { path, driftWaitMs: 60_000, ...WHOLE }, { signal }).catch(
      () => undefined,
    );
    const shown = this.verifying.value;
    if (signal.aborted || shown?.setting !== setting) return;
    const findings = shown.findings.map(
      (old) =>
        later?.findings.find(({ line, message }) => line === old.line && message.startsWith(old.message)) ??
        old,
    );
    this.verifying.value = { ...shown, findings };
  }

  async installAndVerify(spec: string) {
    if (await this.install([spec])) this.verify(this.verifying.value?.path);
  }

  useRuntime(choice: RuntimeChoice) {
    this.workspace.choice.set(choice);
  }

  /** Code that the user has not changed gives way. Anything else stays, and the new code gets a file of its own. */
  show(code: string) {
    const { files } = this.setting;
    const isFree = (path: string) => !files[path]?.trim() || this.#shown[path] === files[path];
    let path = 'main.ts';
    for (let count = 2; !isFree(path); count++) path = `main-${count}.ts`;
    this.#shown[path] = code;
    this.path = this.workspace.contents.write(path, code);
    this.verifying.reset();
  }
  #shown: Record<string, string> = {};

  load({ code, packages }: Omit<Example, 'title'>) {
    this.show(code);
    this.panel = 'Result';
    if (packages.length) void this.install(packages);
  }
}
