import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { groupBy } from '../src/core/group-by.ts';
import { normalizedName } from '../src/python/environment.ts';
import type { KnownNames } from '../src/python/packages/known-names.ts';
import { modulesAmong } from '../src/python/packages/wheel/modules.ts';

const read = (specifier: string) => readFileSync(createRequire(import.meta.url).resolve(specifier), 'utf8');

/** Much-used import names that no rule leads from to their distribution. These outrank what the dependencies say. */
const MISMATCHES = {
  attr: 'attrs',
  bs4: 'beautifulsoup4',
  Crypto: 'pycryptodome',
  cv2: 'opencv-python',
  dns: 'dnspython',
  docx: 'python-docx',
  dotenv: 'python-dotenv',
  fitz: 'pymupdf',
  git: 'gitpython',
  github: 'pygithub',
  jwt: 'pyjwt',
  magic: 'python-magic',
  nacl: 'pynacl',
  OpenSSL: 'pyopenssl',
  PIL: 'pillow',
  pptx: 'python-pptx',
  rest_framework: 'djangorestframework',
  skimage: 'scikit-image',
  sklearn: 'scikit-learn',
  slugify: 'python-slugify',
  telegram: 'python-telegram-bot',
  zmq: 'pyzmq',
};

interface PyodideLock {
  packages: Record<string, { name: string; imports: string[]; package_type: string }>;
}

/** The distributions that Pyodide builds and those that typeshed has stubs for, with the modules of each. */
function gather(pyright: string) {
  const built = Object.values((JSON.parse(read('pyodide/pyodide-lock.json')) as PyodideLock).packages)
    .filter(({ name, package_type }) => package_type === 'package' && !name.endsWith('-tests'))
    .map(({ name, imports }) => ({ name: normalizedName(name), modules: imports }));
  const stubs = groupBy(pyright.matchAll(/"\/typeshed\/stubs\/([^/"]+)\/([^"]+)":/g), ([, name]) => name!);
  const stubbed = [...stubs].map(([name, files]) => ({
    name: normalizedName(name),
    modules: modulesAmong(files.map(([, , path]) => path!)),
  }));
  return [...built, ...stubbed];
}

export function readKnownNames(): KnownNames {
  const pyright = read('browser-basedpyright/dist/pyright.worker.js');
  const distributions = gather(pyright);
  const popular = [...new Set([...distributions.map(({ name }) => name), ...Object.values(MISMATCHES)])];
  const supplied = distributions.flatMap(({ name, modules }) => modules.map((module) => ({ module, name })));
  const isNamespace = (module: string) => supplied.some((other) => other.module.startsWith(`${module}.`));
  const suppliers = [...groupBy(supplied, ({ module }) => module)].flatMap(([module, all]) => {
    const { name } = all[0]!;
    const isPlain = popular.includes(normalizedName(module)) && !module.includes('.');
    // A distribution that only adds to a module's name, such as a fork, does not displace the original.
    const isVariant = name.startsWith(`${normalizedName(module)}-`) && !/-py(thon)?$/.test(name);
    const isSole = all.every((other) => other.name === name);
    return isSole && !isPlain && !isVariant && !isNamespace(module) && !module.startsWith('_')
      ? [[module, name]]
      : [];
  });
  // A module that has a last version is gone from ours, and may live on in the index.
  const versions = /"\/typeshed\/stdlib\/VERSIONS":'(.*?[^\\])'/.exec(pyright)![1]!;
  const standard = [...versions.matchAll(/\\n(\w+): 3\.(\d+)-(?!\d)/g)].map(([, module]) => module!);
  return { popular, suppliers: { ...Object.fromEntries(suppliers), ...MISMATCHES }, standard };
}
