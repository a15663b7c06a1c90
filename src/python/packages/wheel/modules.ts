// Paths here are relative to `site-packages`.

const MODULE_FILE = /^((?:\w+(?:-stubs)?\/)*\w+)(?:\.pyi?|(?:\.[\w-]+)?\.(?:so|pyd))$/;

/** The parts of the dotted name of the module in a file. A package's ends in `__init__`. */
function partsOf(path: string) {
  const parts = MODULE_FILE.exec(path)?.[1]!.replace('-stubs/', '/').split('/');
  // A name of these forms is what a compiler or an editable install left for its own use.
  return parts?.every((part) => !/^(\d|__editable__)|__mypyc$/.test(part)) ? parts : undefined;
}

const dotted = (parts: string[]) => parts.filter((part) => part !== '__init__').join('.');

const isCompiledModule = (path: string) => /\.(so|pyd)$/.test(path);

/** The outermost modules and packages among the files. Inside a namespace package their names are dotted. */
export function modulesAmong(paths: string[]) {
  const files = paths.map(partsOf).filter((parts) => parts !== undefined);
  const packages = new Set(files.filter((parts) => parts.at(-1) === '__init__').map(dotted));
  const outermost = files.map((parts) => {
    const depth = parts.findIndex((_part, at) => packages.has(parts.slice(0, at + 1).join('.')));
    return dotted(depth < 0 ? parts : parts.slice(0, depth + 1));
  });
  return [...new Set(outermost)].filter(Boolean).sort();
}

/** The compiled modules among the files. One that has its source beside it runs from that. */
export function compiledModulesAmong(paths: string[]) {
  const namesOf = (some: string[]) => some.flatMap((path) => dotted(partsOf(path) ?? []) || []);
  const withSource = new Set(namesOf(paths.filter((path) => path.endsWith('.py'))));
  return [...new Set(namesOf(paths.filter(isCompiledModule)))].filter((name) => !withSource.has(name)).sort();
}

/** The module that is named most like its distribution comes first, and private ones last. */
export function mainFirst(modules: string[], name: string) {
  const letters = (text: string) => text.toLowerCase().replace(/[^a-z\d]/g, '');
  const rank = (module: string) =>
    /(^|\.)_/.test(module)
      ? 3
      : letters(module) === letters(name)
        ? 0
        : letters(name).includes(letters(module))
          ? 1
          : 2;
  return modules.toSorted((a, b) => rank(a) - rank(b));
}

const isInStubsFolder = (path: string) => /^\w+-stubs\//.test(path);

export const isStubFile = (path: string) => isInStubsFolder(path) && /(\.pyi|\/py\.typed)$/.test(path);

/** The distribution that a distribution of stubs alone is for (PEP 561), going by its name. */
export function stubsTargetOf(name: string, paths: string[]) {
  const target = name.replace(/^types-|-stubs$/, '');
  const modules = paths.filter(partsOf);
  return target !== name && modules.length > 0 && modules.every(isInStubsFolder) ? target : undefined;
}
