import { readChosenProvider } from '../../features/model/consent';
import type { ProviderName } from '../../features/model/providers/provider';
import { Refusal } from '../../lib/errors';
import { describeError } from '../../store/describe-error';
import type { Place } from '../../workspace/locate';
import type { Step } from '../../workspace/step';
import { type CommonOptions, warn } from '../terminal/output';
import { askForChoice, askYesOrNo, canAsk } from './prompts';

/** Plans to save the provider that `--llm` names or, on a first run in a terminal, the one that the user picks. */
export async function planModelSteps(
  place: Place,
  isFirstRun: boolean,
  options: CommonOptions & { llm?: ProviderName | 'off' },
): Promise<Step[]> {
  const { planModelChoice, detectProviders } = await import('../../features/model/choose-provider');
  const mayAsk = canAsk(options) && !options.dryRun;
  const found = mayAsk && isFirstRun && !options.llm && !readChosenProvider(place) ? detectProviders(place) : [];
  let provider = options.llm;
  if (found.length > 0) {
    warn(
      'Forge needs no model of its own. If you choose one, Forge also sends it your',
      'prompts, with secrets removed, to look for facts that the agent did not note.',
    );
    provider = await askForChoice(
      'Send your prompts to a model?',
      'No model',
      found.map((one) => [one.provider, `${one.provider} (${one.sign})`]),
    );
  }
  const confirmHost = (host: string) =>
    askYesOrNo(`The project's .env sends your prompts and your key to ${host}. Do you trust that?`);
  return provider ? [await planModelChoice(place, provider, mayAsk ? confirmHost : undefined)] : [];
}

export async function warnOfModelSettings(place: Place): Promise<void> {
  try {
    (await import('../../features/model/settings')).readModelSettings(place);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    warn(`forge: ${describeError(error)}`);
  }
}
