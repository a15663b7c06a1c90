import { timers } from '../timers.ts';

export default { ...timers };
