import { sessionFromExample } from '../session/from-example.ts';

export interface Example {
  title: string;
  packages: string[];
  code: string;
}

export const sessionOf = ({ title, code, packages }: Example) =>
  sessionFromExample(title, { 'main.ts': code }, packages);

export const EXAMPLES: Example[] = [
  {
    title: 'A method from another version',
    packages: ['zod@3.23.8'],
    code: `// A model wrote this. Is it real in the version installed?
import { z } from 'zod';

const User = z.object({
  name: z.string(),
  age: z.number().min(0),
});

console.log(z.toJSONSchema(User));
`,
  },
  {
    title: 'An option that does not exist',
    packages: ['pretty-bytes@6.1.1'],
    code: `// The compiler accepts this, and it runs without an error.
import prettyBytes from 'pretty-bytes';

const options = { binary: true, maximumDigits: 1 };

console.log(prettyBytes(1_234_567, options));
`,
  },
  {
    title: 'A package without types',
    packages: ['fast-diff@1.1.2'],
    code: `// With no types to ask, only the package's real values can tell.
import diff from 'fast-diff';

console.log(diff.words('good dog', 'bad dog'));
`,
  },
  {
    title: 'A function that was renamed',
    packages: ['change-case@5.4.4'],
    code: `// This was right until a major version renamed it.
import { paramCase } from 'change-case';

console.log(paramCase('Hello Big World'));
`,
  },
  {
    title: 'A component, with a preview',
    packages: ['react@19.1.0', 'react-dom@19.1.0', 'zustand@5.0.3'],
    code: `// Verify it, take the fix, and open Preview to click it.
import create from 'zustand';

const useCups = create(() => ({ cups: 0 }));
const pour = () => useCups.setState(({ cups }) => ({ cups: cups + 1 }));

export default function Kettle() {
  const cups = useCups((state) => state.cups);
  return <button onClick={pour}>Cups poured: {cups}</button>;
}
`,
  },
  {
    title: 'The wrong form of import',
    packages: ['minimatch@10.0.3'],
    code: `// Most examples on the web still import it like this.
import minimatch from 'minimatch';

console.log(minimatch('src/main.ts', '**/*.ts'));
`,
  },
  {
    title: 'Python: an invented keyword',
    packages: ['python-slugify==8.0.4'],
    code: `# A model wrote this. Is it real?
from slugify import slugify

print(slugify("Tea for two, and two for tea", max_len=11))
`,
  },
  {
    title: 'Python: a class from another version',
    packages: ['itsdangerous==2.2.0'],
    code: `# Many tutorials still show this.
from itsdangerous import TimedJSONWebSignatureSerializer

signer = TimedJSONWebSignatureSerializer("secret", 600)
print(signer.loads(signer.dumps({"user": 42})))
`,
  },
];
