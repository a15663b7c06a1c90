import { http2 as constants } from '../recorded/constants.json';
import { connect } from './http/http2-client.ts';

export default { constants, sensitiveHeaders: Symbol('sensitiveHeaders'), connect };
