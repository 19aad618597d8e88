// Every pattern under secrets/ is bounded or reads a bounded stretch, so redaction takes linear time.
import { hasControls, stripControls } from '../text/controls';
import { findAssignedValue } from './assigned';
import { findPrivateKeys, findProviderTokens } from './formats';
import { findSecretNames } from './names';
import { findNearbyValues } from './nearby';
import { findAddressPasswords, findPlacedValues } from './placed';
import { findPrivateSpans, PRIVATE_TAG } from './private';
import { mergeSpans, REDACTED, type Removed, replaceSpans, type Span } from './span';
import { findColumnValues } from './tables';

/** Removes secrets and `<private>` spans. Runs before any text is written anywhere. */
export function redact(text: string): string {
  return separateSecrets(text).text;
}

/** The text that may be kept, and what was taken out of it. */
export function separateSecrets(text: string): Removed & { text: string } {
  const safe = cutOutSecrets(text);
  if (!hasControls(text)) return safe;
  // Colour codes in pasted output can hide a secret from the patterns, and are dropped when it is shown.
  const plain = cutOutSecrets(stripControls(text));
  return plain.text === stripControls(safe.text) ? { ...plain, text: safe.text } : plain;
}

function cutOutSecrets(whole: string): Removed & { text: string } {
  const hidden = whole.includes('<') ? mergeSpans(findPrivateSpans(whole)) : [];
  const privateTexts = hidden.map(({ start, end }) => whole.slice(start, end).replace(PRIVATE_TAG, ' '));
  const secrets = privateTexts.flatMap((text) => findByContext(text).map(({ start, end }) => text.slice(start, end)));
  let text = replaceSpans(whole, hidden, '');
  // Finders that know where a secret ends run first, so that a guess from context cannot also remove a URL's host.
  for (const find of [findPrivateKeys, findProviderTokens, findAddressPasswords, findByContext]) {
    const spans = mergeSpans(find(text));
    for (const { start, end } of spans) secrets.push(text.slice(start, end));
    text = replaceSpans(text, spans, REDACTED);
  }
  return { text, secrets, privateTexts };
}

function findByContext(text: string): Span[] {
  const placed = findPlacedValues(text);
  const names = findSecretNames(text);
  if (names.length === 0) return placed;
  const assigned: Span[] = [];
  for (const name of names) {
    const value = name.end > (assigned.at(-1)?.end ?? 0) && findAssignedValue(text, name);
    if (value) assigned.push(value);
  }
  return [...placed, ...assigned, ...findNearbyValues(text, names), ...findColumnValues(text, names)];
}
