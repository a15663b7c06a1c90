import { z } from 'zod';
import { abortable } from '../core/async.ts';
import { Failure, throwIfCancelled } from '../core/failure.ts';
import { clip } from '../core/text.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { guardedFor } from './approvals.ts';
import * as code from './code.ts';
import * as contracts from './contracts.ts';
import * as files from './files.ts';
import { failed, type Observation } from './observation.ts';
import * as packages from './packages.ts';
import * as symbols from './symbols.ts';
import type { CallOptions, Tool } from './tool.ts';
import * as versions from './versions.ts';

/** Every face of the product calls these, and nothing else offers tools. */
export const TOOLS = {
  ...packages,
  ...symbols,
  ...code,
  ...versions,
  ...contracts,
  ...files,
} satisfies Record<string, Tool>;

export type ToolName = keyof typeof TOOLS;
export type InputOf<Name extends ToolName> = z.input<(typeof TOOLS)[Name]['input']>;
export type ValueOf<Name extends ToolName> = Awaited<ReturnType<(typeof TOOLS)[Name]['run']>>;

export const toolNamed = (name: string): Tool | undefined =>
  Object.hasOwn(TOOLS, name) ? TOOLS[name as ToolName] : undefined;

export function inputSchemaOf({ input }: Pick<Tool, 'input'>) {
  // zod bounds every integer by the largest safe one, which costs a model tokens and tells it nothing.
  // llama.cpp turns a longest length into as many rules of a grammar, and then refuses the request.
  const lean = (key: string, value: unknown) =>
    /^(\$schema|maxLength|maxItems)$/.test(key) || value === Number.MAX_SAFE_INTEGER ? undefined : value;
  return JSON.parse(JSON.stringify(z.toJSONSchema(input, { io: 'input' }), lean)) as object;
}

export function parseInput<Schema extends z.ZodType>(name: string, schema: Schema, input: unknown) {
  const parsed = schema.safeParse(input ?? {});
  if (parsed.success) return parsed.data;
  const problems = parsed.error.issues.map(({ path, message }) =>
    [path.join('.'), message].filter(Boolean).join(': '),
  );
  const keys = Object.keys((schema as unknown as z.ZodObject).shape).join(', ');
  throw Failure.advising('INVALID_INPUT', `${clip(problems.join('; '), 600)}.`, {
    tools: `${name} takes: ${keys}.`,
  });
}

/** A tool's value. It rejects with whatever went wrong. */
export async function runTool(workspace: Workspace, name: string, input: unknown, options: CallOptions = {}) {
  const { lifetime } = workspace;
  throwIfCancelled(lifetime);
  const tool = toolNamed(name);
  if (!tool)
    throw new Failure(
      'UNKNOWN_TOOL',
      `There is no tool "${clip(String(name), 80)}". The tools are: ${Object.keys(TOOLS).join(', ')}.`,
    );
  const signal = AbortSignal.any(options.signal ? [lifetime, options.signal] : [lifetime]);
  const parsed = parseInput(name, tool.input, input);
  const guard = options.byAgent ? guardedFor(workspace, signal, options.approve) : undefined;
  const operations = guard?.operations ?? workspace.during(signal);
  const run = () => {
    throwIfCancelled(signal);
    return tool.run(parsed, { ...options, workspace: { ...workspace, ...operations }, signal });
  };
  const change = guard && tool.changesFile?.(parsed);
  // A cancelled tool is not waited for, unless it makes changes: then it must say itself whether it made them.
  const giveUp = tool.changesFile || tool.changesPackages ? lifetime : signal;
  const value = await abortable(change ? guard.changing(change, run) : run(), giveUp).catch(
    (error: unknown) => {
      throwIfCancelled(giveUp);
      throw error;
    },
  );
  // An answer is plain JSON whichever way it travels, with no key left `undefined`.
  return JSON.parse(JSON.stringify(value)) as object;
}

/** Never rejects. */
export async function callTool(
  workspace: Workspace,
  name: string,
  input: unknown,
  options?: CallOptions,
): Promise<Observation> {
  try {
    return { ok: true, value: await runTool(workspace, name, input, options) };
  } catch (error) {
    const disposed = new Failure('DISPOSED', 'This workspace was disposed. Create another.');
    return failed(workspace.lifetime.aborted ? disposed : error);
  }
}
