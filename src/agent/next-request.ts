import type { ModelMessage } from 'ai';
import { ofType, type AgentEvent } from './events.ts';
import { fittedTo } from './fit-memories.ts';
import { languageOfTask } from './language.ts';
import { memoriesOf, user, type Recalling } from './memory.ts';
import type { Provider } from './models/settings.ts';
import { offeredTools } from './offered-tools.ts';
import { askForPlan, instructions } from './prompts.ts';
import { estimateTokens } from './tokens.ts';

/** Even a large context is not filled: every turn pays for all of it again. */
const MOST_TOKENS = 24_000;

export interface PromptOptions extends Recalling {
  purpose: 'act' | 'plan';
  provider: Provider;
}

/** Many chat templates want the roles to alternate, starting with the user. */
function alternating(messages: ModelMessage[]) {
  const merged: ModelMessage[] = [];
  for (const message of messages.slice(messages.findIndex(({ role }) => role === 'user'))) {
    if (message.role === 'user' && merged.at(-1)?.role === 'user')
      merged.push(user(`${merged.pop()!.content}\n\n${message.content}`));
    else merged.push(message);
  }
  return merged;
}

/** The next request, read from the log and fitted to the model's context. */
export function promptFor(log: AgentEvent[], options: PromptOptions) {
  const { purpose, style, provider, fit } = options;
  const { contextTokens } = fit;
  const offered = offeredTools(contextTokens);
  const { instructions: usage, ...offer } = style.offer(offered, provider);
  const system = [instructions(languageOfTask(ofType(log, 'task').slice(0, 1))), usage]
    .filter(Boolean)
    .join('\n');
  const last = purpose === 'plan' ? [user(askForPlan(log))] : [];
  const fixed = estimateTokens([system, last, offer.tools && offered]);
  const room = Math.min(MOST_TOKENS, contextTokens - Math.min(fit.outputTokens, contextTokens >> 2) - fixed);
  const messages = alternating([...fittedTo(room, memoriesOf(log, options)), ...last]);
  const { content } = messages.at(-1)!;
  const tokens = fixed + estimateTokens(messages);
  return {
    request: {
      system,
      messages,
      // A reply may have all of the context that the prompt leaves.
      maxOutputTokens: Math.min(fit.outputTokens, Math.max(contextTokens - tokens, contextTokens >> 2)),
      ...offer,
      ...(purpose === 'plan' && offer.tools && { toolChoice: 'none' as const }),
    },
    tokens,
    lastMessage:
      typeof content === 'string'
        ? content
        : JSON.stringify(content.map((part) => 'output' in part && part.output)),
  };
}

export type Prompt = ReturnType<typeof promptFor>;
