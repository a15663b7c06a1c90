import { expect, test } from 'vitest';
import { describeTools } from '../../src/remote/agent-tools.ts';

const typeOf = ({ type, items, anyOf }) =>
  anyOf?.map(typeOf).join(' or ') ??
  (items?.type ? `${items.type}[]` : type === 'integer' ? 'integer' : type);

function section({ name, description, inputSchema: { properties, required = [] } }) {
  const rows = Object.entries(properties).map(([key, schema]) => {
    const range = schema.maximum ? `${schema.minimum} to ${schema.maximum}` : '';
    const about = [schema.description, range].filter(Boolean).join('; ');
    return `| \`${key}${required.includes(key) ? '' : '?'}\` | ${typeOf(schema)} | ${about} |\n`;
  });
  return `\n## ${name}\n\n${description}\n\n| Input | Type | About |\n| --- | --- | --- |\n${rows.join('')}`;
}

test('the tool reference is what the table says', async () => {
  const head = `# Tool reference

Generated from the tool table: \`npx vitest run tool-reference -u\` writes it. [Tools](tools.md) has their values, failures
and limits.
`;
  await expect(head + describeTools().map(section).join('')).toMatchFileSnapshot(
    '../../docs/tool-reference.md',
  );
});
