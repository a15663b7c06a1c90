import { changesIn, undoTask } from '../../agent/changes.ts';
import { newId, tasksIn, type AgentEvent, type EventOf } from '../../agent/events.ts';
import type { Activity, AskOptions, Question, SentRequest } from '../../agent/options.ts';
import { canResume } from '../../agent/progress.ts';
import { abortable } from '../../core/async.ts';
import { onScreen } from '../../core/failure.ts';
import { callTool } from '../../tools/table.ts';
import type { Approve } from '../../tools/tool.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { loadAgent } from '../host/api.ts';

const KEPT_REQUESTS = 20;
const KEPT_OUTSIDE_CALLS = 200;

/** Something that only the user can answer. An approval takes one of its choices, and a question any text. */
export interface Prompt extends Question {
  isApproval?: boolean;
  answer(text: string): void;
}

/** The agent's side of a session. */
export class Conversation {
  readonly #workspace: Workspace;
  events = $state.raw<AgentEvent[]>([]);
  activity = $state.raw<Activity>();
  outsideCalls = $state.raw<EventOf<'call'>[]>([]);
  /** For the debug view alone, so they are never stored. */
  requests = $state.raw<SentRequest[]>([]);
  error = $state<string>();
  /** While a recording plays, how many of its events are shown. */
  shownCount = $state<number>();
  #running = $state.raw<AbortController>();

  constructor(workspace: Workspace, events: AgentEvent[]) {
    this.#workspace = workspace;
    this.events = events;
  }

  get busy() {
    return this.#running !== undefined;
  }
  get tasks() {
    return tasksIn(this.events.slice(0, this.shownCount));
  }
  get canResume() {
    return !this.busy && !this.shownCount && canResume(this.tasks.at(-1)?.events ?? []);
  }

  /** An outside agent may ask several things at once. They are put to the user in turn. */
  #prompts = $state.raw<Prompt[]>([]);

  get prompt() {
    return this.#prompts[0];
  }

  async #askUser(question: Question & { isApproval?: boolean }, signal: AbortSignal) {
    const { promise, resolve: answer } = Promise.withResolvers<string>();
    const prompt = { ...question, answer };
    this.#prompts = [...this.#prompts, prompt];
    return abortable(promise, signal).finally(
      () => (this.#prompts = this.#prompts.filter((other) => other !== prompt)),
    );
  }

  #approver(signal: AbortSignal): Approve {
    return async ({ question }) =>
      (await this.#askUser({ question, choices: ['Allow', 'Deny'], isApproval: true }, signal)) === 'Allow';
  }

  /** A call by an agent that is not ours, over MCP or WebMCP. The user sees it, and gives the approvals. */
  async callFromOutside(tool: string, input: unknown, signal = this.#workspace.lifetime) {
    let started = Date.now();
    // The wait for the user is no part of a call's time.
    const approve: Approve = (request) => {
      const asked = Date.now();
      return this.#approver(signal)(request).finally(() => (started += Date.now() - asked));
    };
    const observation = await callTool(this.#workspace, tool, input, {
      signal,
      byAgent: true,
      approve,
    });
    const span = {
      traceId: newId(16),
      spanId: newId(8),
      parentId: '',
      at: Date.now(),
      ms: Date.now() - started,
    };
    this.outsideCalls = [
      ...this.outsideCalls.slice(1 - KEPT_OUTSIDE_CALLS),
      { type: 'call', ...span, tool, input, observation, versions: {} },
    ];
    return observation;
  }

  /** Starts a task, or without `text` takes up the last. Tells whether it was accepted. */
  async start(text: string | undefined, settings: AskOptions) {
    if (this.busy) return false;
    const { signal } = (this.#running = new AbortController());
    const options: AskOptions = {
      ...settings,
      signal,
      history: this.events,
      onEvent: (event) => {
        this.events = [...this.events, event];
        this.activity = undefined;
      },
      onActivity: (activity) => (this.activity = activity),
      onRequest: (request) => (this.requests = [...this.requests.slice(1 - KEPT_REQUESTS), request]),
      askUser: (question) => this.#askUser(question, signal),
      approve: this.#approver(signal),
    };
    this.error = undefined;
    try {
      const { ask, resume } = await loadAgent();
      const result = await (text === undefined
        ? resume(this.#workspace, options)
        : ask(this.#workspace, text, options));
      if (result.stopReason === 'invalid-input') this.error = result.message;
    } catch (error) {
      this.error = onScreen(error);
    }
    this.stop();
    this.#running = this.activity = undefined;
    return !this.error;
  }

  stop() {
    this.#running?.abort();
  }

  async undo(events: AgentEvent[], tarballs: Record<string, string>) {
    try {
      if (!changesIn(events).length) return;
      const undone = await undoTask(this.#workspace, events, tarballs);
      this.events = [...this.events, undone];
    } catch (error) {
      this.error = onScreen(error);
    }
  }

  clear() {
    this.events = [];
    this.requests = [];
  }
}
