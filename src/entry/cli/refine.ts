import { type Command, InvalidArgumentError, Option } from 'commander';
import { type Change, summariseChange } from '../../features/edit/by-user';
import { readChosenProvider } from '../../features/model/consent';
import type { ProviderName } from '../../features/model/providers/provider';
import { WORKER_MS } from '../../features/model/start-worker';
import { MIN_AGE_DAYS } from '../../features/skills/lesson-files';
import { CHOICES, type Choice } from '../../features/skills/planning/choices';
import { Refusal } from '../../lib/errors';
import { formatCount } from '../../lib/text/display';
import type { Place } from '../../workspace/locate';
import type { Project } from '../../workspace/open';
import type { Step } from '../../workspace/step';
import { answerTo, canAsk, confirmed, showProgress } from './input';
import { inProject, subcommand } from './options';
import { type JsonOption, report, warn } from './output';

type RefineOptions = JsonOption & { yes?: boolean; dryRun?: boolean };

export type DistillOptions = RefineOptions & {
  minAge: number;
  apply?: string;
  undo?: boolean;
  check?: boolean;
  /** `about` names a lesson or a skill, or is empty for every conflict. */
  resolve: { about: string; choice: Choice }[];
};

function days(value: string): number {
  if (!/^\d+d?$/.test(value)) throw new InvalidArgumentError('Expected a whole number of days.');
  return Number.parseInt(value, 10);
}

function resolution(value: string, earlier: DistillOptions['resolve']): DistillOptions['resolve'] {
  const split = value.lastIndexOf('=');
  const choice = CHOICES.find((name) => name === value.slice(split + 1));
  if (!choice)
    throw new InvalidArgumentError(`Expected one of ${CHOICES.join(', ')}, alone or after "<lesson or skill>=".`);
  return [...earlier, { about: value.slice(0, Math.max(0, split)), choice }];
}

export function addLearningCommands(program: Command): void {
  subcommand(program, 'review', 'print the next batch of past prompts that no model has read for notes')
    .option('--apply <file>', 'take in note lines on that batch, and close it; - for standard input')
    .action(async (options: JsonOption & { apply?: string }) => (await import('./review')).reviewCommand(options));

  subcommand(program, 'distill', 'turn recurring lessons into skills that the agent loads by itself')
    .option('--dry-run', 'print the plan, and write nothing')
    .addOption(
      new Option('--apply <file>', 'apply a plan that an agent or a person wrote; - for standard input').conflicts(
        'resolve',
      ),
    )
    .option('--min-age <days>', 'how old a lesson must be', days, MIN_AGE_DAYS)
    .addOption(
      new Option('--resolve <choice>', `settle conflicts: ${CHOICES.join(', ')}; <lesson or skill>=<choice> for some`)
        .argParser(resolution)
        .default([], 'ask'),
    )
    .addOption(
      new Option('--check', 'exit 1 if a pass is due, and write nothing').conflicts(['apply', 'dryRun', 'resolve']),
    )
    .addOption(
      new Option('--undo', 'restore the files as they were before the last pass').conflicts([
        'apply',
        'dryRun',
        'check',
        'resolve',
      ]),
    )
    .action(async (options: DistillOptions) => (await import('./distill')).distillCommand(options));

  subcommand(program, 'refine', 'have the chosen model read the turns that it has not seen')
    .option('--dry-run', 'show the estimate, and send nothing')
    .action((options: RefineOptions) =>
      inProject(async (project) => {
        const { planRefine, refineBacklog } = await import('../../features/model/refine');
        const plan = planRefine(project);
        const { settings, calls, tokens } = plan;
        const turns = plan.turns.length;
        const estimate = `${formatCount(turns, 'turn')} for ${settings.provider}: about ${formatCount(calls, 'call')} and ${tokens} tokens at most. The daily cap is ${settings.dailyCalls} calls and ${settings.dailyTokens} tokens.`;
        if (turns === 0 || options.dryRun)
          return report(options, { turns, calls, tokens }, () => [
            turns > 0 ? estimate : 'The model has read every turn.',
          ]);
        warn(estimate);
        if (!options.yes && !(canAsk(options) && (await confirmed('Send them?'))))
          throw new Refusal('nothing was sent', 'Confirm, or add --yes.');
        showProgress(0, turns);
        const changes = (await refineBacklog(project, plan, (done) => showProgress(done, turns))).length;
        report(options, { turns, changes }, () => [
          `The model read ${formatCount(turns, 'turn')} and made ${formatCount(changes, 'change')}. \`forge log\` shows them.`,
        ]);
      }),
    );

  // Started by hooks, detached.
  program.command('work', { hidden: true }).action(async () => {
    if (process.env.FORGE_DISABLE === '1') return;
    setTimeout(() => process.exit(0), WORKER_MS).unref();
    const { runWorker } = await import('../../features/model/worker');
    await inProject(runWorker);
    process.exit(0); // An SDK's idle connections would keep it alive.
  });
}

/** Init's part about the model: what `--llm` says, or on a first run in a terminal what the user picks. */
export async function modelSteps(
  place: Place,
  isFirstRun: boolean,
  options: { llm?: ProviderName | 'off'; yes?: boolean; dryRun?: boolean },
): Promise<Step[]> {
  const { planModelChoice, detectProviders } = await import('../../features/model/choose-provider');
  const mayAsk = canAsk(options) && !options.dryRun;
  const found = mayAsk && isFirstRun && !options.llm && !readChosenProvider(place) ? detectProviders(place) : [];
  let provider = options.llm;
  if (found.length > 0) {
    warn(
      'Forge works without a model. One can refine what it keeps; your prompts are then sent to it, redacted.',
      ...found.map(({ provider: name, sign }, index) => `  ${index + 1}. ${name} (${sign})`),
    );
    const answer = await answerTo('Use one? Its number, or Enter for none: ');
    provider = found.find((offer, index) => answer === offer.provider || answer === String(index + 1))?.provider;
  }
  const confirm = (host: string) =>
    confirmed(`The project's .env sends your prompts and your key to ${host}. Do you trust that?`);
  return provider ? [await planModelChoice(place, provider, mayAsk ? confirm : undefined)] : [];
}

/** A turn's changes, once the model has read it too. */
export async function refined(project: Project, local: Change & { key: string }): Promise<Change> {
  const { drafts, failure } = await (await import('../../features/model/refine')).refineTurnNow(project, local.key);
  if (failure) warn(`forge: ${failure.cause}, so only the local rules read this turn. ${failure.cure}`);
  const { facts, tensions } = summariseChange(project, drafts, []);
  const unaffected = local.facts.filter(({ fact }) => !facts.some((other) => other.fact.id === fact.id));
  return { facts: [...unaffected, ...facts], tensions: [...local.tensions, ...tensions], toApprove: local.toApprove };
}

export async function warnOfModelSettings(place: Place): Promise<void> {
  try {
    (await import('../../features/model/settings')).readModelSettings(place);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    warn(`forge: ${error.message}. ${error.cure}`);
  }
}
