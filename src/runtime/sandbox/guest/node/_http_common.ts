import { HTTPParser } from 'http-parser-js';
import { methods } from '../recorded/constants.json';

/** Private to Node, but libraries that intercept requests take their parser from it. */
export default { HTTPParser, methods };
