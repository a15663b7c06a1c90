import { ChatOpenAI } from '@langchain/openai';
import { createAgent, tool } from 'langchain';
import { createWorkspace } from 'touchstone';

const workspace = await createWorkspace();
const tools = workspace
  .tools()
  .map(({ name, description, inputSchema, execute }) =>
    tool(async (input) => JSON.stringify(await execute(input)), { name, description, schema: inputSchema }),
  );

const model = new ChatOpenAI({
  model: process.env.MODEL_NAME,
  configuration: { baseURL: process.env.MODEL_URL },
});
const { messages } = await createAgent({ model, tools }).invoke({
  messages: [{ role: 'user', content: process.argv[2] }],
});
console.log(messages.at(-1).content);
await workspace.dispose();
