import { readText } from '../../../../packages/file-view.ts';
import { WORKSPACE_FOLDER } from '../../job.ts';
import { transformModule, type Transformed } from '../../transforms/transform.ts';
import { disk } from '../disk.ts';
import { unsupported } from '../gaps.ts';
import { host, tracksAwait } from '../host.ts';
import { fileUrl, packageAt, sourceOf } from './resolve.ts';

/** A program may replace it. */
const { parse } = JSON;

/** Node's own parser manages what ours has no stack for, so that is a gap and no fault of the code. */
export function withinStack<T>(rewrite: () => T) {
  try {
    return rewrite();
  } catch (error) {
    if (error instanceof RangeError || (error as Error).message.includes('stack space'))
      throw unsupported('an expression that is this long or this deeply nested');
    throw error;
  }
}

function transform(path: string, source = sourceOf(path)) {
  try {
    return withinStack(() => transformModule(source, tracksAwait()));
  } catch (error) {
    const { message, loc } = error as SyntaxError & { loc?: { line: number; column: number } };
    if (!loc) throw error;
    const problem = new SyntaxError(message.replace(/ \(\d+:\d+\)$/, ''));
    problem.stack = `SyntaxError: ${problem.message}\n    at ${fileUrl(path)}:${loc.line}:${loc.column + 1}`;
    throw problem;
  }
}

/** An ES module as a function: from the page's cache, unless this run needs it to differ. */
export function transformedAt(path: string, compiled?: string) {
  if (compiled !== undefined) return transform(path, compiled);
  const owner = packageAt(path);
  if (!owner || tracksAwait() || disk.written?.kind(path)) return transform(path);
  const kept = readText(disk.transforms, path);
  if (kept) return parse(kept) as Transformed;
  const module = transform(path);
  host.send({
    type: 'transformed',
    owner: owner.path,
    path: path.slice(`${WORKSPACE_FOLDER}/${owner.path}/`.length),
  });
  return module;
}
