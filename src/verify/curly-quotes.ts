/** A parser calls a curly quote only an invalid character, which nobody can tell from a straight one by eye. */
export const curlyQuoteAt = (text: string, offset: number) =>
  /[“”„‘’]/.test(text[offset] ?? '')
    ? `${text[offset]} is a curly quote, as a word processor or a chat app makes them. Replace each with a straight one.`
    : undefined;
