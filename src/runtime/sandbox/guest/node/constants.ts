import { crypto, fs } from '../recorded/constants.json';
import { os } from '../recorded/system.json';

export default { ...os.dlopen, ...os.errno, ...os.priority, ...os.signals, ...fs, ...crypto };
