// Stand-ins for hosted providers. Each answers in its provider's form, and refuses what that provider refuses.
import { createHash } from 'node:crypto';
import { chunk, refuse, sendEvents } from './model.js';

export const sending =
  (...events) =>
  (response) => (sendEvents(response, events), response.end());

/** From a function that gives the provider's reason for a 400, if there is one. */
const refusing = (reasonFor) => (body, request, response) => {
  const message = reasonFor(body, request);
  return message && refuse(400, { type: 'invalid_request_error', message })(response);
};

/** Claude signs a thinking block for the system prompt, the tools and all messages before it. */
const signatureFor = ({ system, tools }, before) =>
  createHash('sha256')
    .update(JSON.stringify([system, tools, before]))
    .digest('base64');

export const claude = {
  reply: (step) => (response, body) => {
    const [block, delta] = Array.isArray(step)
      ? [
          { type: 'tool_use', id: `toolu_${body.messages.length}`, name: step[0], input: {} },
          { type: 'input_json_delta', partial_json: JSON.stringify(step[1]) },
        ]
      : [
          { type: 'text', text: '' },
          { type: 'text_delta', text: step },
        ];
    const signature = signatureFor(body, body.messages);
    sending(
      { type: 'message_start', message: { id: 'm', usage: { input_tokens: 7 } } },
      { type: 'content_block_start', index: 0, content_block: { type: 'thinking', thinking: '' } },
      { type: 'content_block_delta', index: 0, delta: { type: 'thinking_delta', thinking: 'Hm.' } },
      { type: 'content_block_delta', index: 0, delta: { type: 'signature_delta', signature } },
      { type: 'content_block_stop', index: 0 },
      { type: 'content_block_start', index: 1, content_block: block },
      { type: 'content_block_delta', index: 1, delta },
      { type: 'content_block_stop', index: 1 },
      {
        type: 'message_delta',
        delta: { stop_reason: Array.isArray(step) ? 'tool_use' : 'end_turn' },
        usage: { output_tokens: 3 },
      },
      { type: 'message_stop' },
    )(response);
  },
  refusal: refusing((body, { headers }) => {
    if (body.thinking?.block_binding?.prefix_mismatch_behavior === 'drop_block')
      return (
        !headers['anthropic-beta']?.includes('thinking-binding-controls') && 'That needs its beta header.'
      );
    const isStale = body.messages.some(
      ({ content: [first] }, at) =>
        first.type === 'thinking' && first.signature !== signatureFor(body, body.messages.slice(0, at)),
    );
    return (
      isStale && 'Invalid `signature` in `thinking` block. The block is bound to a different conversation.'
    );
  }),
};

export const openai = {
  reply: (step) => {
    const reasoning = { type: 'reasoning', id: 'rs_1', encrypted_content: 'sealed' };
    const item = Array.isArray(step)
      ? {
          type: 'function_call',
          id: 'fc_1',
          call_id: 'call_1',
          name: step[0],
          arguments: JSON.stringify(step[1]),
          status: 'completed',
        }
      : { type: 'message', id: 'msg_1' };
    return sending(
      { type: 'response.created', response: { id: 'resp_1', created_at: 1, model: 'gpt' } },
      { type: 'response.output_item.added', output_index: 0, item: reasoning },
      { type: 'response.output_item.done', output_index: 0, item: reasoning },
      { type: 'response.output_item.added', output_index: 1, item },
      ...(Array.isArray(step)
        ? []
        : [{ type: 'response.output_text.delta', item_id: 'msg_1', output_index: 1, delta: step }]),
      { type: 'response.output_item.done', output_index: 1, item },
      { type: 'response.completed', response: { usage: { input_tokens: 7, output_tokens: 3 } } },
    );
  },
  refusal: refusing((body, { url }) => {
    if (body.stop) return "Unsupported parameter: 'stop' is not supported with this model.";
    if (body.tools && !url.endsWith('/responses')) return 'Function tools with reasoning need /v1/responses.';
    const unstored = body.store === false && body.input?.find(({ id }) => id);
    return (
      unstored && `Item with id '${unstored.id}' not found. Items are not persisted when store is false.`
    );
  }),
};

/** A compatible server that sends `deltas` of reasoning before a call, and wants `field` back as `whole`. */
export const reasoner = (deltas, field, whole) => ({
  reply: ([name, input]) =>
    sending(
      ...deltas.map((delta) => chunk(delta)),
      chunk({
        tool_calls: [
          { index: 0, id: 'a', type: 'function', function: { name, arguments: JSON.stringify(input) } },
        ],
      }),
      chunk({}, 'tool_calls'),
    ),
  refusal: refusing(
    ({ messages }) =>
      messages.some(
        (message) => message.tool_calls && JSON.stringify(message[field]) !== JSON.stringify(whole),
      ) && `The ${field} is not as it was sent.`,
  ),
});

export const llamaCpp = refusing(
  ({ tools = [] }) =>
    /"max(Length|Items)":\d{4}/.test(JSON.stringify(tools)) &&
    'Failed to initialize samplers: failed to parse grammar',
);

export const shortReplies = refusing(
  (body) => body.max_tokens > 8192 && 'Invalid max_tokens value, the valid range of max_tokens is [1, 8192]',
);
