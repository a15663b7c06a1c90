import * as posixFunctions from 'path-unified/posix';
import * as win32Functions from 'path-unified/win32';

const { default: _posix, ...posix } = posixFunctions;
const { default: _win32, ...win32 } = win32Functions;
Object.assign(win32, { posix, win32 });

export default Object.assign(posix, { posix, win32 });
