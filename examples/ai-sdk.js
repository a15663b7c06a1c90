import { createOpenAICompatible } from '@ai-sdk/openai-compatible';
import { jsonSchema, stepCountIs, streamText } from 'ai';
import { createWorkspace } from 'touchstone';

const workspace = await createWorkspace();
const tools = workspace
  .tools()
  .map(({ name, description, inputSchema, execute }) => [
    name,
    { description, inputSchema: jsonSchema(inputSchema), execute },
  ]);

const { text } = streamText({
  model: createOpenAICompatible({ name: 'mine', baseURL: process.env.MODEL_URL })(process.env.MODEL_NAME),
  tools: Object.fromEntries(tools),
  stopWhen: stepCountIs(10),
  prompt: process.argv[2],
});
console.log(await text);
await workspace.dispose();
