import { json } from 'node:stream/consumers';
import { CORS, startServer } from './server.js';

/** An OpenAI-compatible endpoint that follows a script: text, `[tool, input]` or an HTTP status. The last step repeats. */
export async function startModel(script) {
  const asked = [];
  const server = await startServer(async (request, response) => {
    if (request.method === 'OPTIONS') return response.writeHead(204, CORS).end();
    const step = script[Math.min(asked.push(await json(request)), script.length) - 1];
    const headers = { ...CORS, 'content-type': 'application/json' };
    if (typeof step === 'number')
      return response
        .writeHead(step, headers)
        .end(JSON.stringify({ error: { message: `Refused ${request.headers.authorization}` } }));
    const [name, input] = Array.isArray(step) ? step : [];
    const call = { name, arguments: typeof input === 'string' ? input : JSON.stringify(input) };
    const message = name
      ? { content: null, tool_calls: [{ id: `call-${asked.length}`, type: 'function', function: call }] }
      : { content: step };
    const choice = {
      index: 0,
      message: { role: 'assistant', ...message },
      finish_reason: name ? 'tool_calls' : 'stop',
    };
    response.writeHead(200, headers).end(JSON.stringify({ id: 'reply', choices: [choice] }));
  });
  return {
    ...server,
    asked,
    settings: { baseURL: `${server.url}/v1`, name: 'scripted', apiKey: 'sk-test-key' },
  };
}
