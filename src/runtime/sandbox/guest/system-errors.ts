import { errors } from './recorded/system.json';

/** libuv's numbers and texts, by code. */
export const SYSTEM_ERRORS = new Map(
  Object.entries(errors).map(([code, entry]) => {
    const [errno, ...words] = entry.split(' ');
    return [code, { errno: Number(errno), text: words.join(' ') }];
  }),
);

export const systemError = (code: string, syscall: string, message: string, details: object = {}) =>
  Object.assign(new Error(message), { errno: SYSTEM_ERRORS.get(code)?.errno, code, syscall }, details);
