export type Confidence = 'certain' | 'likely' | 'possible';

/** Why a name is offered, in words, and whether that makes it likely. That an edit compiles is no reason. */
export const REASONS = {
  slip: ['The same name, with a slip mended', true],
  form: ['The same thing, imported as it is exported', true],
  note: ['A deprecation note names it', true],
  manual: ['The package names it as the replacement', true],
  'same-docs': ['It has the docs that the name has in another version', true],
  moved: ['The same name, in another place', true],
  path: ['Its path has the same words', true],
  exports: ['It exports what the code imports', true],
  plugin: ['This plugin adds it', true],
  usage: ['This is how it is used', true],
  'same-words': ['Nearly the same words', true],
  'same-signature': ['It came as the name went, with a like signature', false],
  twin: ['It had the same type as the name, in a version with both', false],
  required: ['It is required, and not given', false],
  holder: ['It holds an option of that name', false],
  members: ['It has the members that the code uses', false],
  new: ['It came as the name went', false],
  alike: ['A like name or description', false],
  listed: ['It is among the few that are there', false],
} as const;

export type Reason = keyof typeof REASONS;

/** The part of a suggestion that says how sure it is, and why. */
export const sureness = (reason: Reason, isCertain = false) => ({
  confidence: (isCertain ? 'certain' : REASONS[reason][1] ? 'likely' : 'possible') as Confidence,
  why: REASONS[reason][0] as string,
});
