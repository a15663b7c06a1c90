import { normalizedName, PYTHON_VERSION } from '../../environment.ts';

const MINOR = Number(PYTHON_VERSION.split('.')[1]);

/** The platform of the wheels whose compiled code this Pyodide loads. A test holds it to Pyodide's own files. */
export const WASM_PLATFORM = 'pyemscripten_2026_0_wasm32';

const WHEEL_NAME = /^([\w.]+)-([\w.!+]+)(?:-(\d+)[\w.]*)?-([\w.]+)-([\w.]+)-([\w.]+)\.whl$/;

/** From a wheel that runs whole, to one that is good only for its sources and stubs. */
export const FITS = ['pure', 'wasm', 'linux', 'elsewhere'] as const;
export type Fit = (typeof FITS)[number];

/** 0 for an interpreter tag that is ours, more for each version further back, and most for the later ones. */
function distanceOf(python: string, abi: string) {
  const [, kind, minor = '0'] = /^(py|cp)3(\d+)?$/.exec(python) ?? [];
  if (!kind) return Infinity;
  const behind = MINOR - Number(minor);
  const isForLaterOnes = abi === 'abi3' || abi === 'none';
  if (behind < 0) return MINOR - behind;
  // A build without the global lock has the same sources, but is the less usual one.
  return (isForLaterOnes ? 0 : behind) + (/^cp\d+t$/.test(abi) ? 0.5 : 0);
}

function fitOf(platforms: string[], distance: number): Fit | undefined {
  if (distance === Infinity) return undefined;
  if (platforms.includes('any')) return distance ? undefined : 'pure';
  if (platforms.includes(WASM_PLATFORM) && !distance) return 'wasm';
  return platforms.some((each) => /^(manylinux.*|linux)_x86_64$/.test(each)) ? 'linux' : 'elsewhere';
}

/** What a wheel's file name says. Without a `fit` it is for no Python that we could stand in for. */
export function readWheelName(filename: string) {
  const [, name, version, build = 0, pythons, abis, platforms] = WHEEL_NAME.exec(filename) ?? [];
  if (!name) return undefined;
  const distance = Math.min(
    ...pythons!.split('.').flatMap((python) => abis!.split('.').map((abi) => distanceOf(python, abi))),
  );
  return {
    name: normalizedName(name),
    // Old tools wrote `1.0-1` with an underscore.
    version: version!.replaceAll('_', '-'),
    build: Number(build),
    fit: fitOf(platforms!.split('.'), distance),
    distance,
  };
}
