import { mkdirSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { readIfPresent, writeAtomically } from '../../lib/files/files';
import { parseObject } from '../../lib/text/json';
import { forgeHome, type Place } from '../../workspace/locate';
import { readState, updateState } from '../../workspace/state';
import { PROVIDERS, type ProviderName } from './providers/provider';
import { findFileSetting, findMalformedSettings, readClientFiles } from './repository-env';

/** What the user agreed to at `forge init`. */
export interface Consent {
  provider: ProviderName;
  /** The base URL from .env that they confirmed, as a digest: a URL may hold a password. */
  address?: string;
}

// The file is under FORGE_HOME, and the project holds only its random id, so that a repository cannot bring consent.
function locateConsentFile(id: string): string {
  return join(forgeHome(), 'models', `${id}.json`);
}

function readConsentId(place: Place): string | undefined {
  const id = readState(place)?.modelConsent;
  return typeof id === 'string' && /^[0-9a-f-]{36}$/.test(id) ? id : undefined;
}

export function readConsent(place: Place): Consent | undefined {
  const id = readConsentId(place);
  const consent = id ? parseObject(readIfPresent(locateConsentFile(id)) ?? '') : undefined;
  return PROVIDERS.some((name) => name === consent?.provider) ? (consent as unknown as Consent) : undefined;
}

export function saveConsent(place: Place, consent: Consent | undefined): void {
  const previous = readConsentId(place);
  // An id is never reused: one that came with a repository could be known to other repositories.
  const id = consent && crypto.randomUUID();
  if (id) {
    mkdirSync(dirname(locateConsentFile(id)), { recursive: true, mode: 0o700 });
    writeAtomically(locateConsentFile(id), `${JSON.stringify(consent)}\n`, 0o600);
  }
  updateState(place, { modelConsent: id });
  if (previous) rmSync(locateConsentFile(previous), { force: true });
}

/** The user's choice of a provider, not yet validated. The project's .env is not consulted. */
export function readChosenProvider(place: Place): string | undefined {
  if (process.env.FORGE_LLM_PROVIDER?.trim() === 'off') return undefined;
  return readOwnVariable(place, 'FORGE_LLM_PROVIDER') || readConsent(place)?.provider;
}

/** The variable's value, unless it may have come with the repository. */
export function readOwnVariable(place: Place, name: string): string | undefined {
  const value = process.env[name]?.trim();
  return value && !explainUntrustedVariable(place, name) ? value : undefined;
}

/** Says why the variable may have come from the repository. Undefined if it is the user's own. */
export function explainUntrustedVariable(place: Place, name: string): string | undefined {
  const files = readClientFiles(place);
  const setting = findFileSetting(files, name);
  if (setting) return `${setting.name} sets it`;
  const malformed = findMalformedSettings(files);
  return malformed && `${malformed.name} cannot be parsed, and may set it`;
}
