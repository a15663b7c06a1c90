import { LIMITS } from '../../core/limits.ts';
import { applyChanges } from '../../core/text.ts';
import { splitSpecifier } from '../../packages/names.ts';
import { specifiersIn } from '../../pasted/imports.ts';
import type { Environments } from '../../symbols/environment.ts';
import { isComponentFile, type ProjectData } from '../../symbols/project.ts';
import { frameworkOf, loadComponentTools } from '../../symbols/renditions/components.ts';
import { filesReachedFrom, isJsx, type Target } from '../../symbols/setting/target.ts';
import { bySeverity, finding, type RawFinding } from '../finding.ts';
import type { Clues } from '../fixes/clues.ts';
import { checkArgumentOrder } from './calls.ts';
import { checkDeprecations } from './deprecated.ts';
import { doubtsIn, type Doubts } from './doubts.ts';
import { isFault, placeOf, type Change, type Checked, type Draft } from './draft.ts';
import { checkErasable } from './erasable.ts';
import { createExaminer } from './examine.ts';
import { checkImports } from './imports.ts';
import { aboutApis } from './in-place.ts';
import { createLookUp } from './look-up.ts';
import { checkModules } from './modules.ts';
import { settled } from './settle.ts';
import { suggestionsFor } from './suggestions.ts';
import { gapsInText, syntaxFinding } from './text-findings.ts';
import type { Use } from './uses/use.ts';
import { usesIn } from './uses/uses.ts';

const WITH_SUGGESTIONS = 12;
/** Each trial checks the whole snippet again, which takes 20 ms to 1 s. */
const TRIALS_MS = 2500;

export interface CheckOptions {
  /** Also list what a run should hold against the real values. */
  uses?: boolean;
  /** Skip the trial edits, as the editor does between keystrokes. */
  quick?: boolean;
  /** By symbol: what a version that has it tells of it. */
  clues?: Record<string, Clues>;
  /** For a file that is imported: the target of the one that imports it. */
  target?: Target;
  /** The text is a diff or the like, which need not parse. */
  isExcerpt?: boolean;
  /** Leave out what is wrong with the code's own types. */
  apisOnly?: boolean;
  /** The earlier text of a project's file. What that already hid is not held against it. */
  before?: string;
}

export interface CheckResult {
  findings: RawFinding[];
  target: Target;
  uses: Use[];
  doubts?: Doubts;
  /** The workspace's other source files that the code reaches. */
  imported: string[];
  /** The installed packages that it stands on, as `name@version` with the names that it imports. */
  packages: string[];
}

function packagesUsedBy(checked: Checked) {
  const { env, target, rendition, nodes } = checked;
  const specifiers = [
    ...specifiersIn(rendition.written),
    isComponentFile(rendition.path) && frameworkOf(rendition.path),
    nodes.some(isJsx) && target.jsxSource,
    target.testRunner?.name,
  ];
  return specifiers
    .flatMap((specifier) => (specifier ? splitSpecifier(specifier).name : []))
    .flatMap((name) => (env.installed(name) ? `${name}@${env.installed(name)!.version}` : []));
}

function dependencyOnDisk({ env, project }: Checked, name: string | undefined): RawFinding['onDisk'] {
  const installed = name && project.folder ? env.installed(name) : undefined;
  return (
    installed && {
      name: name!,
      version: installed.version,
      ...(installed.name !== name && { aliasOf: installed.name }),
      ...(installed.isLocal && { private: true }),
    }
  );
}

export function createChecker(environments: Environments) {
  const { open, examine } = createExaminer(environments);

  async function check(project: ProjectData, path: string, options: CheckOptions = {}): Promise<CheckResult> {
    await loadComponentTools(project);
    const opened = open(project, path, {
      target: options.target,
      mayRecheck: !project.inPlace || (options.apisOnly && options.quick),
    });
    const { target } = opened;
    const broken = syntaxFinding(opened, options.isExcerpt);
    // The imports of a piece that does not parse can still be read.
    const importsOnly = () =>
      settled(opened, [...checkModules(opened), ...checkImports(opened)]).filter(({ node }) =>
        placeOf(opened, node),
      );
    const inScope = options.apisOnly ? aboutApis : (drafts: Draft[]) => drafts;
    const { checked, drafts: core } = broken
      ? { checked: opened, drafts: broken.kind === 'partial-code' ? importsOnly() : [] }
      : examine(opened);
    const remarks = broken
      ? []
      : [...checkDeprecations(checked), ...checkArgumentOrder(checked), ...checkErasable(checked)];
    const result = {
      target,
      uses: options.uses && !broken ? usesIn(checked, core) : [],
      doubts: options.uses ? doubtsIn(checked) : undefined,
      imported: filesReachedFrom(project.files, path, target.aliases).filter(
        (other) => other !== path && !other.endsWith('.d.ts'),
      ),
      packages: packagesUsedBy(checked),
    };

    const faults = core.filter(isFault).length;
    const deadline = performance.now() + (options.quick || broken ? 0 : TRIALS_MS);
    const trialFor = (draft: Draft) => (changes: Change[]) => {
      if (performance.now() >= deadline || draft.kind === 'undeclared-name') return undefined;
      const files = { ...project.files, [path]: applyChanges(project.files[path]!, changes) };
      const edited = open({ ...project, files }, path, { purpose: 'trial', target });
      return (
        !syntaxFinding(edited) &&
        examine(edited).drafts.filter(isFault).length < faults + (isFault(draft) ? 0 : 1)
      );
    };
    const findings = inScope([...core, ...remarks])
      .flatMap((draft) => {
        const place = placeOf(checked, draft.node);
        return place
          ? {
              draft,
              found: finding(draft.kind, draft, {
                ...place,
                // A package manager has it already, and the name alone might lead to a stranger's.
                install:
                  draft.kind === 'not-installed' && checked.env.project.isKnown?.(draft.symbol!)
                    ? undefined
                    : draft.install,
                lacking: draft.lacking,
                onDisk: dependencyOnDisk(checked, draft.lacking),
                ...(draft.severity && { severity: draft.severity }),
              }),
            }
          : [];
      })
      .sort((a, b) => bySeverity(a.found, b.found))
      .slice(0, LIMITS.findings)
      .map(({ draft, found }, at) => ({
        ...found,
        // A whole project has many deprecations, whose notes say enough.
        ...(at < WITH_SUGGESTIONS &&
          !(project.inPlace && options.quick && draft.kind === 'deprecated') &&
          suggestionsFor(
            checked,
            draft,
            trialFor(draft),
            new Map(Object.entries(options.clues ?? {})).get(draft.symbol!),
          )),
      }));
    return {
      ...result,
      findings: [...findings, ...(broken ? [broken] : gapsInText(checked, options.before))],
    };
  }

  return { check, lookUp: createLookUp(environments) };
}
