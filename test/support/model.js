import { json } from 'node:stream/consumers';
import { CORS, startServer } from './server.js';

export const KEY = 'sk-test-key-0123456789';

export const sendEvents = (response, events) =>
  response
    .writeHead(200, { ...CORS, 'content-type': 'text/event-stream' })
    .write(events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join(''));

export const refuse = (status, error, headers) => (response) =>
  response
    .writeHead(status, { ...CORS, 'content-type': 'application/json', ...headers })
    .end(JSON.stringify({ error }));

export const chunk = (delta, finish_reason = null) => ({
  id: 'reply',
  choices: [{ index: 0, delta, finish_reason }],
});

const halves = (text) => [text.slice(0, text.length >> 1), text.slice(text.length >> 1)];

function chunksFor(step, id) {
  if (typeof step === 'string')
    return [...halves(step).map((content) => chunk({ content })), chunk({}, 'stop')];
  const [name, input] = step;
  const [first, second] = halves(typeof input === 'string' ? input : JSON.stringify(input));
  return [
    chunk({ tool_calls: [{ index: 0, id, type: 'function', function: { name, arguments: first } }] }),
    chunk({ tool_calls: [{ index: 0, function: { arguments: second } }] }),
    chunk({}, 'tool_calls'),
  ];
}

export function sendWhole(response, step, id) {
  const calls = Array.isArray(step) && [
    { id, type: 'function', function: { name: step[0], arguments: JSON.stringify(step[1]) } },
  ];
  const message = {
    role: 'assistant',
    ...(calls ? { content: null, tool_calls: calls } : { content: step }),
  };
  const choices = [{ index: 0, message, finish_reason: calls ? 'tool_calls' : 'stop' }];
  response
    .writeHead(200, { ...CORS, 'content-type': 'application/json' })
    .end(JSON.stringify({ id, choices }));
}

/**
 * A chat endpoint that follows a script, in OpenAI's form. A step is text, `[tool, input]`, an HTTP status, or a
 * function that writes the response itself. The last step repeats. A request that `refusal` answers takes no step.
 */
export async function startModel(script, refusal) {
  const [asked, refused] = [[], []];
  const server = await startServer(async (request, response) => {
    if (request.method === 'OPTIONS') return response.writeHead(204, CORS).end();
    const { authorization } = request.headers;
    if (request.method !== 'POST')
      return authorization === `Bearer ${KEY}`
        ? response.writeHead(200, CORS).end('{"data":[{"id":"scripted"}]}')
        : refuse(401, { message: `Refused ${authorization}` })(response);
    const body = await json(request);
    if (refusal?.(body, request, response)) return void refused.push(body);
    const step = script[Math.min(asked.push(body), script.length) - 1];
    if (typeof step === 'function') return step(response, asked.at(-1));
    if (typeof step === 'number')
      return refuse(step, { message: `Refused ${authorization}` }, { 'retry-after-ms': '5' })(response);
    if (!asked.at(-1).stream) return sendWhole(response, step, `call-${asked.length}`);
    const usage = { id: 'reply', choices: [], usage: { prompt_tokens: 100, completion_tokens: 10 } };
    sendEvents(response, [...chunksFor(step, `call-${asked.length}`), usage]);
    response.end('data: [DONE]\n\n');
  });
  return {
    ...server,
    asked,
    refused,
    settings: { baseURL: `${server.url}/v1`, name: 'scripted', apiKey: KEY },
  };
}

export const answerWith = (name) =>
  `I verified this.\n\`\`\`ts\nimport { ${name} } from 'kettle';\nconsole.log(${name}(1));\n\`\`\``;
