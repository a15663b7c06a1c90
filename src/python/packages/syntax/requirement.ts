import { Failure } from '../../../core/failure.ts';
import { clip } from '../../../core/text.ts';
import { normalizedName } from '../../environment.ts';
import { parseMarker, PYODIDE, type Marker, type Platform } from './markers.ts';
import { isVersion, parseSpecifier, printSpecifier, type Specifier } from './specifier.ts';

/** A requirement of PEP 508. Its names are normalized. */
export interface Requirement {
  name: string;
  extras: string[];
  specifier: Specifier;
  marker?: { text: string; holds: Marker };
  /** What follows its `@`. No index has it. */
  address?: string;
}

const NAME = /^[a-z\d]([\w.-]*[a-z\d])?$/i;
const PARTS = /^([\w.-]+)\s*(?:\[([^\]]*)\]\s*)?(?:@\s*([^\s;]+)\s*|([^;]*))(?:;(.*))?$/s;
const FILE_OR_ADDRESS = /^([./\\~]|[a-z]:[\\/]|[\w+]+:\/\/|git@)|\.(whl|zip|tar\.gz)$/i;
const MAX_CHARS = 5000;

export const isDistributionName = (name: string) => NAME.test(name);

/** `undefined` if the text is no requirement. */
export function readRequirement(text: string): Requirement | undefined {
  const parts = text.length <= MAX_CHARS && PARTS.exec(text.trim());
  if (!parts) return undefined;
  const [, name, listed = '', address, versions = '', condition = ''] = parts;
  const extras = listed.split(',').flatMap((extra) => extra.trim() || []);
  const specifier = parseSpecifier(versions.trim().replace(/^\((.*)\)$/s, '$1'));
  const holds = condition.trim() ? parseMarker(condition) : null;
  if (![name!, ...extras].every(isDistributionName) || !specifier || holds === undefined) return undefined;
  return {
    name: normalizedName(name!),
    extras: [...new Set(extras.map(normalizedName))],
    specifier,
    ...(holds && { marker: { text: condition.trim(), holds } }),
    ...(address && { address }),
  };
}

export const isFileOrAddress = (text: string) => FILE_OR_ADDRESS.test(text.trim());

/** What a user asked for. Shell quotes may be left round it, and `name@1.2.3` is taken as uv's and Poetry's commands take it. */
export function parseRequirement(given: string): Requirement {
  const text = given.trim().replace(/^(["'])(.*)\1$/s, '$2');
  const requirement = readRequirement(text);
  const { address, ...rest } = requirement ?? {};
  if (address === 'latest') return rest as Requirement;
  if (address && isVersion(address))
    return { ...(rest as Requirement), specifier: [{ operator: '==', version: address }] };
  // An address may hold a password, so it is not repeated.
  if (isFileOrAddress(text) || /[/\\:]/.test(address ?? ''))
    throw new Failure(
      'UNSUPPORTED_SPEC',
      `${requirement && address ? requirement.name : 'A package'} is asked for from Git, a file or an address. Only releases on the package index can be installed, such as name==1.2.3.`,
    );
  if (requirement && !address) return requirement;
  throw new Failure(
    'INVALID_INPUT',
    `"${clip(text, 100)}" is not a Python requirement. Write it as name, name==1.2.3 or name[extra]>=1.2,<2.`,
  );
}

/** Without its marker. */
export const printRequirement = ({ name, extras, specifier }: Requirement) =>
  name + (extras.length ? `[${extras.join(',')}]` : '') + printSpecifier(specifier);

const holdsOn = (platform: Platform, { marker }: Requirement) => marker?.holds(platform) ?? true;

const LINUX = { sys_platform: 'linux', platform_system: 'Linux' };
const MAC = { sys_platform: 'darwin', platform_system: 'Darwin' };

/**
 * Those that hold on Pyodide. A run tells packages that it is on Linux, and they then import what they need there, so a
 * distribution that all of `systems` need is taken as the first of them takes it.
 */
function applying(requirements: Requirement[], systems: Platform[], extra: string) {
  const on = (system: Platform = {}) =>
    requirements.filter((each) => holdsOn({ ...PYODIDE, ...system, extra }, each));
  const here = on();
  const [first = [], ...others] = systems.map(on);
  const has = (list: Requirement[], name: string) => list.some((each) => each.name === name);
  const isOverlooked = ({ name }: Requirement) => !has(here, name) && others.every((list) => has(list, name));
  return [...here, ...first.filter(isOverlooked)];
}

/** What a distribution needs here, by itself or for one of its extras. */
export const neededHere = (requirements: Requirement[], extra = '') =>
  applying(requirements, [LINUX, MAC], extra);

/** Of what a user asked for. Code is checked as for Linux, so what it needs there is wanted too. */
export const wantedHere = (requirements: Requirement[]) =>
  applying(requirements, [{ ...LINUX, platform_machine: 'x86_64' }], '');
