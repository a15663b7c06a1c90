import { expect, test } from '../support/app.js';
import { supportTable } from '../support/sandbox-support.js';

test('the docs list what the sandbox lacks of each built-in', async ({ warmWorkspace: workspace }) => {
  expect(await supportTable(workspace)).toMatchSnapshot('builtins.md');
});
