import { clip } from '../core/text.ts';
import { plain } from './report.ts';

/** One line on a terminal that is written over, and nothing where the output is kept. */
export function showProgress(text = '') {
  const { stderr } = process;
  if (stderr.isTTY) stderr.write(`\r\x1b[K${clip(plain(text), (stderr.columns || 80) - 1)}`);
}
