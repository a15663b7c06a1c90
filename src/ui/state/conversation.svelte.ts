import { changesIn, undoTask } from '../../agent/changes.ts';
import { tasksIn, type AgentEvent } from '../../agent/events.ts';
import type { Activity, AskOptions, Question, SentRequest } from '../../agent/options.ts';
import { canResume } from '../../agent/progress.ts';
import { messageOf } from '../../core/failure.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { loadAgent } from '../host/api.ts';

const KEPT_REQUESTS = 20;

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
  prompt = $state.raw<Prompt>();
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

  #askUser = (question: Question, isApproval?: boolean) =>
    new Promise<string>((answer) => (this.prompt = { ...question, isApproval, answer })).finally(
      () => (this.prompt = undefined),
    );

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
      askUser: this.#askUser,
      approve: async ({ question }) =>
        (await this.#askUser({ question, choices: ['Allow', 'Deny'] }, true)) === 'Allow',
    };
    this.error = undefined;
    try {
      const { ask, resume } = await loadAgent();
      const result = await (text === undefined
        ? resume(this.#workspace, options)
        : ask(this.#workspace, text, options));
      if (result.stopReason === 'invalid-input') this.error = result.message;
    } catch (error) {
      this.error = messageOf(error);
    }
    this.#running = this.activity = this.prompt = undefined;
    return !this.error;
  }

  stop() {
    this.#running?.abort();
  }

  async undo(events: AgentEvent[]) {
    try {
      if (changesIn(events).length) this.events = [...this.events, await undoTask(this.#workspace, events)];
    } catch (error) {
      this.error = messageOf(error);
    }
  }

  clear() {
    this.events = [];
    this.requests = [];
  }
}
