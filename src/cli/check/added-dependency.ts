import { asFailure, hasCode, type Failure } from '../../core/failure.ts';
import { finding, type Kind } from '../../verify/finding.ts';

/** What a registry's answer about one added dependency amounts to. `kindIfAbsent` weighs a name or a version that it lacks. */
export async function findingsOfLookup(
  symbol: string,
  place: { line: number; column: number },
  warningsAbout: () => Promise<string[]>,
  kindIfAbsent: (failure: Failure) => Kind,
) {
  try {
    return (await warningsAbout()).map((detail) => finding('package-warning', { symbol, detail }, place));
  } catch (error) {
    const detail = asFailure(error).message;
    return hasCode(error, 'PACKAGE_NOT_FOUND', 'VERSION_NOT_FOUND')
      ? [finding(kindIfAbsent(error), { symbol, detail }, place)]
      : [finding('not-checked', { symbol, detail: `${symbol} was not looked up. ${detail}` }, place)];
  }
}
