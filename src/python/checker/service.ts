import type { Service } from '../../core/rpc.ts';
import { completionsForModel } from '../../symbols/complete.ts';
import type { Position } from '../../symbols/project.ts';
import { describe } from '../lookup/describe.ts';
import * as editor from '../lookup/editor.ts';
import { list } from '../lookup/list.ts';
import { outline } from '../lookup/outline.ts';
import { migration, surfaceOf } from '../lookup/surface.ts';
import type { PythonProject } from '../project.ts';
import { answer, check, type CheckOptions, type Inquiry } from './check.ts';
import { createSessions, type CheckerOptions, type Session } from './engine/session.ts';

/** All that Python's checker offers. Each call carries its project, so the checker holds only caches. */
export function createPythonChecker(options: CheckerOptions) {
  const sessionFor = createSessions(options);
  const on =
    <Given extends unknown[], Value>(query: (session: Session, ...given: Given) => Value) =>
    (project: PythonProject, ...given: Given) =>
      query(sessionFor(project), ...given);
  return {
    /** It has nothing to do: the call itself makes the worker load the checker. */
    warmUp() {},
    check: (project: PythonProject, path: string, asked?: CheckOptions) =>
      check(sessionFor(project), project, path, asked),
    lookUp: (project: PythonProject, path: string, inquiry: Inquiry) =>
      answer(sessionFor(project), project, path, inquiry),
    list: on(list),
    describe: on(describe),
    outline: on(outline),
    surface: on(surfaceOf),
    migration: on(migration),
    complete: on((session, path: string, at: Position) =>
      completionsForModel(
        editor.completions(session, path, at),
        (name) => editor.completionDetails(session, path, at, name),
        editor.signatureHelp(session, path, at),
      ),
    ),
    hover: on(editor.hover),
    completions: on(editor.completions),
    completionDetails: on(editor.completionDetails),
    signatureHelp: on(editor.signatureHelp),
    definitions: on(editor.definitions),
  };
}

export type PythonChecker = Service<ReturnType<typeof createPythonChecker>>;
