import { generateText, jsonSchema, type ModelMessage, type ToolResultPart, type ToolSet } from 'ai';
import { z } from 'zod';
import { callTool, inputSchemaOf, TOOLS } from '../tools/table.ts';
import type { Workspace } from '../workspace/workspace.ts';
import type { AgentEvent, AskResult } from './events.ts';
import { groundAnswer } from './grounding.ts';
import { explainModelError } from './model-errors.ts';
import { connectModel, modelSettings } from './model.ts';
import { instructions, refutation } from './prompts.ts';

const request = z.object({
  task: z.string().trim().min(1),
  model: modelSettings,
  maxTurns: z.int().min(1).max(100).default(12),
});

export interface AskOptions extends Omit<z.input<typeof request>, 'task'> {
  signal?: AbortSignal;
  onEvent?: (event: AgentEvent) => void;
}

/** Declared without `execute` or validation: the table checks each call, and words what is wrong with it. */
const declaredTools: ToolSet = Object.fromEntries(
  Object.entries(TOOLS).map(([name, tool]) => [
    name,
    { description: tool.description, inputSchema: jsonSchema(inputSchemaOf(tool)) },
  ]),
);

/** The agent loop. A turn is one request to the model. */
export async function ask(workspace: Workspace, task: string, options: AskOptions): Promise<AskResult> {
  const parsed = request.safeParse({ ...options, task });
  if (!parsed.success)
    return { stopReason: 'invalid-input', message: z.prettifyError(parsed.error), turns: 0 };
  const { model: settings, maxTurns } = parsed.data;
  const { services, contents, lifetime } = workspace;
  const signal = AbortSignal.any(options.signal ? [lifetime, options.signal] : [lifetime]);
  const emit = options.onEvent ?? (() => {});
  const model = connectModel(settings, services.fetch);
  const messages: ModelMessage[] = [{ role: 'user', content: task }];
  let latest: Partial<AskResult> = {};

  async function perform({
    toolCallId,
    toolName,
    input,
  }: {
    toolCallId: string;
    toolName: string;
    input: unknown;
  }) {
    const started = services.now();
    const observation = await callTool(workspace, toolName, input, { signal, byAgent: true });
    emit({ type: 'called', tool: toolName, input, observation, ms: services.now() - started });
    const output = { type: 'text' as const, value: JSON.stringify(observation) };
    return { type: 'tool-result', toolCallId, toolName, output } satisfies ToolResultPart;
  }

  for (let turns = 1; turns <= maxTurns; turns++) {
    const system = instructions(contents.get().installation.dependencies);
    const reply = await generateText({
      model,
      system,
      messages,
      tools: declaredTools,
      abortSignal: signal,
    }).catch((error: unknown) => explainModelError(error, settings));
    if (signal.aborted) return { stopReason: 'stopped', ...latest, turns };
    if (typeof reply === 'string') return { stopReason: 'model-error', message: reply, ...latest, turns };
    messages.push(...reply.response.messages.filter(({ role }) => role === 'assistant'));

    if (reply.toolCalls.length) {
      if (reply.text) emit({ type: 'said', text: reply.text });
      const content = [];
      for (const call of reply.toolCalls) content.push(await perform(call));
      messages.push({ role: 'tool', content });
    } else {
      latest = { answer: reply.text, ...(await groundAnswer(workspace, reply.text, signal)) };
      if (signal.aborted) return { stopReason: 'stopped', ...latest, turns };
      if (latest.verdict !== 'refuted' || turns === maxTurns)
        return { stopReason: 'answered', ...latest, turns };
      emit({ type: 'sent-back', findings: latest.findings! });
      messages.push({ role: 'user', content: refutation(latest.findings!) });
    }
  }
  return { stopReason: 'turn-limit', ...latest, turns: maxTurns };
}
