import { BY_LOOP, ofType, tasksIn, type AgentEvent } from './events.ts';
import { figuresOf } from './figures.ts';

export const asJsonLines = (events: AgentEvent[]) =>
  events.map((event) => `${JSON.stringify(event)}\n`).join('');

const [INTERNAL, CLIENT] = [1, 3];
const ERROR = 2;

const nanoseconds = (ms: number) => `${Math.round(ms)}000000`;

function attributes(facts: Record<string, unknown>) {
  const typed = (value: unknown) =>
    typeof value === 'number'
      ? Number.isInteger(value)
        ? { intValue: String(value) }
        : { doubleValue: value }
      : { stringValue: typeof value === 'string' ? value : JSON.stringify(value) };
  return Object.entries(facts).flatMap(([key, value]) =>
    value === undefined ? [] : { key, value: typed(value) },
  );
}

function spanOf(event: AgentEvent, model: string) {
  if (event.type === 'reply')
    return {
      name: `chat ${model}`,
      kind: CLIENT,
      attributes: attributes({
        'gen_ai.operation.name': 'chat',
        'gen_ai.request.model': model,
        'gen_ai.usage.input_tokens': event.tokens.input,
        'gen_ai.usage.output_tokens': event.tokens.output,
        'touchstone.input': event.prompt,
        'touchstone.output': event.text,
      }),
    };
  if (event.type === 'call')
    return {
      name: `execute_tool ${event.tool}`,
      ...(event.parentId !== BY_LOOP && { parentSpanId: event.parentId }),
      ...(!event.observation.ok && { status: { code: ERROR, message: event.observation.code } }),
      attributes: attributes({
        'gen_ai.operation.name': 'execute_tool',
        'gen_ai.tool.name': event.tool,
        'gen_ai.tool.call.arguments': event.input,
        'gen_ai.tool.call.result': event.observation,
      }),
    };
  if (event.type === 'briefing')
    return { name: 'look up the API', attributes: attributes({ 'touchstone.output': event.text }) };
  if (event.type === 'verdict')
    return {
      name: 'verify answer',
      attributes: attributes({
        'touchstone.verdict': event.verdict,
        'touchstone.versions': event.versions,
        'touchstone.findings': event.findings,
      }),
    };
}

/** The body that an OpenTelemetry collector takes at /v1/traces: one trace for each task. */
export function asOtlp(log: AgentEvent[]) {
  const spans = tasksIn(log).flatMap(({ task: { traceId, at, model, text }, events }) => {
    const rootId = traceId.slice(0, 16);
    const { inventionsCaught, violationRate } = figuresOf(events);
    const root = {
      traceId,
      spanId: rootId,
      name: 'invoke_agent touchstone',
      kind: INTERNAL,
      startTimeUnixNano: nanoseconds(at),
      endTimeUnixNano: nanoseconds(events.findLast(({ type }) => type !== 'undo')!.at),
      attributes: attributes({
        'gen_ai.operation.name': 'invoke_agent',
        'touchstone.task': text,
        'touchstone.stop_reason': ofType(events, 'end').at(-1)?.stopReason,
        'touchstone.inventions_caught': inventionsCaught,
        'touchstone.violation_rate': violationRate,
      }),
      events: events
        .filter(({ type }) => type === 'retry' || type === 'approval')
        .map(({ type, at, traceId: _traceId, ...facts }) => ({
          name: type,
          timeUnixNano: nanoseconds(at),
          attributes: attributes(facts),
        })),
    };
    const steps = events.flatMap((event) =>
      'spanId' in event
        ? {
            traceId,
            spanId: event.spanId,
            parentSpanId: rootId,
            kind: INTERNAL,
            startTimeUnixNano: nanoseconds(event.startedAt ?? event.at - event.ms),
            endTimeUnixNano: nanoseconds(event.at),
            ...spanOf(event, model),
          }
        : [],
    );
    return [root, ...steps];
  });
  const resource = { attributes: attributes({ 'service.name': 'touchstone' }) };
  return { resourceSpans: [{ resource, scopeSpans: [{ scope: { name: 'touchstone' }, spans }] }] };
}
