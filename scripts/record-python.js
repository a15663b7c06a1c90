// Records what CPython has and Pyodide lacks. Run it after upgrading Pyodide, with a CPython of the same
// minor version on Linux:  node scripts/record-python.js python3.14
import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { loadPyodide } from 'pyodide';

const SURVEY = `
import errno, importlib, json, pkgutil, sys, warnings
warnings.simplefilter("ignore")
# These act when they are imported, or are no part of the library's interface.
SKIPPED = {"antigravity", "this", "__main__", "idlelib", "turtledemo", "test"}
public = lambda value: [name for name in dir(value) if not name.startswith("_")]
modules, members = [], {}

def visit(name):
    try:
        module = importlib.import_module(name)
    except Exception:
        return
    modules.append(name)
    if name.startswith("_"):
        return
    members[name] = [each for each in public(module) if not isinstance(vars(module).get(each), type(sys))]
    for value in list(vars(module).values()):
        if isinstance(value, type):
            members[f"{value.__module__}.{value.__qualname__}"] = public(value)
    for each in pkgutil.iter_modules(getattr(module, "__path__", [])):
        if each.name not in SKIPPED:
            visit(f"{name}.{each.name}")

for name in sorted(sys.stdlib_module_names - SKIPPED):
    visit(name)
errors = {name: number for number, name in sorted(errno.errorcode.items())}
survey = json.dumps({"all": sorted(sys.stdlib_module_names), "modules": modules, "members": members, "errors": errors})
`;

const real = JSON.parse(
  execFileSync(process.argv[2], ['-I', '-c', `${SURVEY}\nprint(survey)`], { maxBuffer: 1e8 }),
);
const pyodide = await loadPyodide();
const here = JSON.parse(pyodide.runPython(`${SURVEY}\nsurvey`));

const isFound = pyodide.runPython(`
def is_found(name):
    try:
        return importlib.util.find_spec(name) is not None
    except Exception:
        return False
is_found`);
// Those of other systems count too, since code may be meant for one of them.
const absent = [...new Set([...real.all, ...real.modules])].filter((name) => !isFound(name));
const modules = absent.filter((name) => !absent.includes(name.replace(/\.?[^.]+$/, ''))).sort();
const members = Object.entries(here.members).flatMap(([owner, names]) => {
  const lacking = real.members[owner]?.filter((name) => !names.includes(name)) ?? [];
  return lacking.length ? [[owner, lacking.join(' ')]] : [];
});

writeFileSync(
  new URL('../src/python/runtime/guest/python/recorded.json', import.meta.url),
  `${JSON.stringify({ modules: modules.join(' '), members: Object.fromEntries(members), errors: real.errors }, null, 2)}\n`,
);
