import { clip } from '../../../core/text.ts';
import {
  isFileOrAddress,
  printRequirement,
  readRequirement,
  type Requirement,
} from '../syntax/requirement.ts';

/** What a project's files ask for. */
export interface PythonProjectNeeds {
  requirements: string[];
  /** Exact versions to prefer, as `name==version`. */
  pins: string[];
  warnings: string[];
}

export const nothingFound = (): PythonProjectNeeds => ({ requirements: [], pins: [], warnings: [] });

export const withMarker = (requirement: Requirement) =>
  printRequirement(requirement) + (requirement.marker ? `; ${requirement.marker.text}` : '');

/** An address may hold a password, so it is not repeated. */
export const notFromIndex = (where: string, name = 'a package') =>
  `${where}: left out ${name}, which comes from Git, a file or an address.`;

/** Reads one requirement that is written at `where`, or adds a warning that says why it is left out. */
export function requirementAt(where: string, text: string, warnings: string[]) {
  const requirement = readRequirement(text);
  if (requirement?.address || isFileOrAddress(text) || (!requirement && text.includes('://')))
    warnings.push(
      notFromIndex(where, requirement?.address ? requirement.name : /[#&]egg=([\w.-]+)/.exec(text)?.[1]),
    );
  else if (!requirement)
    warnings.push(`${where}: left out "${clip(text, 80)}", which is not a requirement such as name==1.2.3.`);
  else return requirement;
}
