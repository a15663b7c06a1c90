import { methods } from '../recorded/constants.json';
import { HTTPParser } from './http/node-parser.ts';

/** Private to Node, but libraries that intercept requests take their parser from it. */
export default { HTTPParser, methods };
