import { Failure } from '../core/failure.ts';
import { nameInComment } from '../pasted/file-names.ts';
import { isComponentFile } from '../symbols/project.ts';
import type { Edit } from '../verify/finding.ts';
import { projectOf } from '../verify/subject.ts';
import type { Bench } from './language-tools.ts';
import { partAt } from './open-source.ts';
import type { Source } from './source.ts';

/** A script starts after its hashbang, its directives and the comment that names it. */
const isPreamble = (line: string) =>
  /^\s*(#!|(['"])use \w+\2;?\s*$)/.test(line) || Boolean(nameInComment(line));

/** The edits that import an export of `module` into a file. In a pasted answer they go to the program that has `line`. */
export async function importEdits(
  workspace: Bench,
  source: Source & { path: string },
  line: number,
  module: string,
  symbol: string,
) {
  const lines = workspace.contents.get().files[source.path]!.split(/\r\n?|\n/);
  const { parts } = await workspace.openTypeScript(workspace.contents.get(), source, { mayBorrow: false });
  const { subject, spans } = partAt(parts, line);
  const added = await workspace.services.compiler.addImport(
    projectOf(subject),
    subject.path,
    module,
    symbol.split('.')[0]!,
  );

  function firstLine() {
    const from = spans[0]![0] - 1;
    if (!isComponentFile(subject.path)) {
      const code = subject.files[subject.path]!.split(/\r\n?|\n/);
      // An install line is in the text, and blank in its code.
      const isCommand = (index: number) => lines[index]!.trim() && !code[index]?.trim();
      const at = lines.findIndex((each, index) => index >= from && !isPreamble(each) && !isCommand(index));
      return at < 0 ? lines.length + 1 : at + 1;
    }
    const script = lines.findIndex((each, index) => index >= from && /^\s*<script\b[^>]*>\s*$/.test(each));
    if (script < 0)
      throw new Failure(
        'INVALID_INPUT',
        'This component has no <script> on a line of its own to put an import in. Add one first.',
      );
    return script + 2;
  }

  const edits = added.edits.map(({ range, text }): Edit => {
    const isStatement = /^\s*(import|const) /.test(text);
    if (range && !(isStatement && range.line < firstLine())) return { ...range, text };
    const line = firstLine();
    // A fence in a quote or a list has marks before each of its lines.
    const margin = /^[ \t>]*/.exec(lines[line - 1] ?? '')![0];
    const statement = `${margin}${text.trim()}\n`;
    return {
      line,
      column: 1,
      endLine: line,
      endColumn: 1,
      text: line > lines.length ? `\n${statement}` : statement,
    };
  });
  return { edits, writtenAs: added.writtenAs };
}
