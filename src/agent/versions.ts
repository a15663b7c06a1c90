import { pinOfPackage, type Package } from '../workspace/packages.ts';

// An event keeps versions by name. Both registries have an `openai`, so the name of Python's is marked.

const PYTHON_MARK = 'python:';

export const versionsOf = (packages: Package[]) =>
  Object.fromEntries(
    packages.map(({ name, version, language }) => [
      language === 'python' ? PYTHON_MARK + name : name,
      version,
    ]),
  );

export const pinsAmong = (versions: Record<string, string>) =>
  Object.entries(versions).map(([key, version]) =>
    pinOfPackage({
      name: key.replace(PYTHON_MARK, ''),
      version,
      language: key.startsWith(PYTHON_MARK) ? 'python' : 'typescript',
    }),
  );
