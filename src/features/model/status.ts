import { withStore } from '../../facts/open/store';
import { Curable } from '../../lib/curable';
import { Refusal } from '../../lib/errors';
import { formatCount } from '../../lib/text/display';
import type { Project } from '../../workspace/open';
import { explainUntrustedVariable } from './consent';
import { readEnvFileHints } from './env-file';
import { clearFailure, countRefinements, readLedger } from './queue';
import { parseHost, readModelSettings } from './settings';

const LOCK_WAIT_MS = 2000;

/** For `forge doctor`: says which model is used and how much. Throws if the settings or the last request failed. */
export function describeModelStatus(project: Project): string {
  const { db } = project;
  const settings = readModelSettings(project);
  if (!settings) {
    const isNamed = !['', 'off'].includes(process.env.FORGE_LLM_PROVIDER?.trim() ?? '');
    if (isNamed)
      return `off: FORGE_LLM_PROVIDER does not count, because ${explainUntrustedVariable(project, 'FORGE_LLM_PROVIDER')}; choose with \`forge init --llm <provider>\``;
    const isSuggested = readEnvFileHints(project).FORGE_LLM_PROVIDER && !process.env.FORGE_LLM_PROVIDER;
    return isSuggested
      ? 'off: .env names a provider, which counts only once you run `forge init --llm <provider>`'
      : 'off: nothing is sent anywhere';
  }
  const { calls, tokens, problem } = readLedger(db);
  const [queued, failed] = [countRefinements(db, 'queued'), countRefinements(db, 'failed')];
  const usage = [
    `${settings.provider}${settings.baseUrl ? ` at ${parseHost(settings.baseUrl)}` : ''} (${settings.fastModel}, ${settings.qualityModel})`,
    `today ${calls} of ${settings.dailyCalls} calls and ${tokens} of ${settings.dailyTokens} tokens`,
    queued > 0 && `${formatCount(queued, 'turn')} queued`,
    failed > 0 && `${formatCount(failed, 'turn')} given up on, which \`forge refine\` sends again`,
  ]
    .filter(Boolean)
    .join('; ');
  if (!problem) return usage;
  const endPause = () => {
    withStore(project, LOCK_WAIT_MS, ({ db: store }) => store.write(() => clearFailure(store)));
    return 'the queue is tried again at the next hook';
  };
  const message = `${problem.cause}, at ${problem.at}; ${usage}`;
  if ((problem.retryAfter ?? 0) > Date.now()) throw new Refusal(message, problem.cure);
  throw new Curable(message, endPause, `${problem.cure} After a change, \`forge doctor --fix\` ends the pause.`);
}
