import { http2 as constants } from '../recorded/constants.json';

export default { constants, sensitiveHeaders: Symbol('sensitiveHeaders') };
