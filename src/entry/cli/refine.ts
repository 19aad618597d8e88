import { WORKER_MS } from '../../features/model/start-worker';
import { Refusal } from '../../lib/errors';
import { formatCount } from '../../lib/text/display';
import { addCommand, type ForgeCommand, inProject } from '../terminal/command';
import { type CommonOptions, printResult, warn } from '../terminal/output';
import { askYesOrNo, canAsk, withProgress } from './prompts';

export function addRefineCommand(program: ForgeCommand): void {
  addCommand(program, 'refine', 'have your chosen model look for facts in older turns')
    .description(
      'Choose the model with `forge init --llm`. The command estimates the calls and tokens, and asks before it sends anything; without a terminal, it needs --yes. The daily cap applies.',
    )
    .option('--dry-run', 'show the estimate, and send nothing')
    .actionInProject(async (project, options: CommonOptions) => {
      const { planRefine, refineBacklog } = await import('../../features/model/refine');
      const plan = planRefine(project);
      const { settings, calls, tokens } = plan;
      const turns = plan.turns.length;
      const estimate = `${formatCount(turns, 'turn')} for ${settings.provider}: about ${formatCount(calls, 'call')} and ${tokens} tokens at most. The daily cap is ${settings.dailyCalls} calls and ${settings.dailyTokens} tokens.`;
      if (turns === 0 || options.dryRun)
        return printResult(options, { turns, calls, tokens }, () => [
          turns > 0 ? estimate : 'The model has read every turn.',
        ]);
      warn(estimate);
      if (!options.yes && !(canAsk(options) && (await askYesOrNo('Send them?'))))
        throw new Refusal('nothing was sent', 'Confirm, or add --yes.');
      const formatLabel = (done: number) => `${done}/${turns}`;
      const { length: changes } = await withProgress(turns, formatLabel, (reportProgress) => {
        reportProgress(0);
        return refineBacklog(project, plan, reportProgress);
      });
      printResult(options, { turns, changes }, () => [
        `The model read ${formatCount(turns, 'turn')} and made ${formatCount(changes, 'change')}. \`forge log\` shows them.`,
      ]);
    });

  // Hooks start this in the background, to refine new turns.
  program.command('work', { hidden: true }).action(async () => {
    if (process.env.FORGE_DISABLE === '1') return;
    setTimeout(() => process.exit(0), WORKER_MS).unref();
    const { runWorker } = await import('../../features/model/worker');
    await inProject(runWorker);
    process.exit(0); // An SDK's idle connections would keep it alive.
  });
}
