/** Code and JSON take more tokens than prose does, and this errs on their side. */
export const CHARS_PER_TOKEN = 2.7;

export const estimateTokens = (value: unknown) =>
  Math.ceil((typeof value === 'string' ? value : JSON.stringify(value)).length / CHARS_PER_TOKEN);
