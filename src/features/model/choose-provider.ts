import { withStore } from '../../facts/open/store';
import { isOnPath } from '../../lib/files/programs';
import { sha256 } from '../../lib/text/digest';
import type { Place } from '../../workspace/locate';
import { stateFile } from '../../workspace/state';
import { keepFile, type Step } from '../../workspace/step';
import { type Consent, readConsent, saveConsent } from './consent';
import { isEnvFileTracked, readEnvFileHints } from './env-file';
import { PROVIDERS, type ProviderName } from './providers/provider';
import { clearFailure, emptyQueue } from './queue';
import { DEFAULTS, findEnvFileAddress, parseHost } from './settings';

const LOCK_WAIT_MS = 5000;

/** The providers that seem to be set up on this machine. `sign` tells the user why. */
export function detectProviders(place: Place): { provider: ProviderName; sign: string }[] {
  const values = { ...readEnvFileHints(place), ...process.env };
  return PROVIDERS.flatMap((provider) => {
    const { key, url } = DEFAULTS[provider];
    const variable = provider === 'openai-compatible' ? url : key;
    if (values.FORGE_LLM_PROVIDER === provider) return { provider, sign: 'FORGE_LLM_PROVIDER names it' };
    if (!variable) return isOnPath('claude') ? { provider, sign: 'uses your own `claude` and its limits' } : [];
    return values[variable] ? { provider, sign: `${variable} is set` } : [];
  });
}

/** The step of `forge init` that saves the choice. `confirm`, given in a terminal, asks about an address in .env. */
export async function planModelChoice(
  place: Place,
  provider: ProviderName | 'off',
  confirm?: (host: string) => Promise<boolean>,
): Promise<Step> {
  const path = stateFile(place);
  const current = readConsent(place);
  if (provider === 'off') return planModelRemoval(place)[0] ?? keepFile(path, 'no model is used');

  const wanted = findEnvFileAddress(place, provider);
  const isConfirmed =
    wanted &&
    (sha256(wanted) === current?.address ||
      (confirm ? await confirm(parseHost(wanted)) : isEnvFileTracked(place) === false));
  const address = isConfirmed ? sha256(wanted) : undefined;
  const note = `new turns go to ${provider}${isConfirmed ? ` at ${parseHost(wanted)}, as .env says` : ''}`;
  if (current?.provider === provider && current.address === address) return keepFile(path, `already present: ${note}`);
  return { path, action: 'update', note, run: () => saveChoice(place, { provider, address }) };
}

/** The step of `forge uninstall` that withdraws the choice, if there is one. */
export function planModelRemoval(place: Place): Step[] {
  return readConsent(place)
    ? [{ path: stateFile(place), action: 'update', note: 'no model is used', run: () => saveChoice(place, undefined) }]
    : [];
}

/** Also empties the queue and ends any pause: turns queued for one provider must not go to another. */
function saveChoice(place: Place, consent: Consent | undefined): void {
  saveConsent(place, consent);
  withStore(place, LOCK_WAIT_MS, ({ db }) =>
    db.write(() => {
      emptyQueue(db);
      clearFailure(db);
    }),
  );
}
