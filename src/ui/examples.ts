export interface Example {
  title: string;
  packages: string[];
  code: string;
}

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
];
