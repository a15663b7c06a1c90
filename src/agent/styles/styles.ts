import type { AskSettings } from '../options.ts';
import { code } from './code.ts';
import { json } from './json.ts';
import { native } from './native.ts';

export const STYLE_TABLE = { native, json, code };

/** Models that fit in a tab seldom have function calling. */
export const styleOf = ({ style, model }: AskSettings) =>
  style ?? (model.provider === 'tab' ? 'json' : 'native');
