/** Wrong usage or set-up. Its message has the remedy, and the command exits with 2. */
export class Problem extends Error {}
