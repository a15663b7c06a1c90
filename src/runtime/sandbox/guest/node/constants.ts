import { crypto, fs, os } from '../recorded/constants.json';

export default { ...os.dlopen, ...os.errno, ...os.priority, ...os.signals, ...fs, ...crypto };
