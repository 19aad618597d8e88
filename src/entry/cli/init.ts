import { isAbsolute, relative } from 'node:path';
import { InvalidArgumentError, Option } from 'commander';
import { PROVIDERS, type ProviderName } from '../../features/model/providers/provider';
import { LIMITS, MIN_LIMIT } from '../../features/recall/brief/brief';
import type { InitOptions } from '../../features/setup/init';
import { DEFAULT_HOST, HOSTS, hostNamed } from '../../hosts/hosts';
import { Refusal } from '../../lib/errors';
import { toOneLine } from '../../lib/text/controls';
import { describeError } from '../../store/describe-error';
import { homeFolder, type Place } from '../../workspace/locate';
import type { Step } from '../../workspace/step';
import { addCommand, type ForgeCommand } from '../terminal/command';
import { START_HERE } from '../terminal/help';
import { type CommonOptions, colours, formatFileAction, print, printResult, warn } from '../terminal/output';
import { planModelSteps, warnOfModelSettings } from './init-model';
import { askYesOrNo, canAsk } from './prompts';

const RECALL_SIZES = `from ${MIN_LIMIT} to ${LIMITS.compaction}`;

type InitCommandOptions = CommonOptions & InitOptions & { llm?: ProviderName | 'off' };

export function addInitCommand(program: ForgeCommand): void {
  const agent = new Option(
    '--agent <name>',
    "the agent to set up, one in each run; `plugin` only creates the memory, for Claude Code's plugin",
  );
  const llm = new Option('--llm <provider>', 'have a model look for facts too; new turns are sent to it');
  addCommand(program, 'init [name]', 'set Forge up in this project')
    .description(
      "It creates the memory, which is in .git/forge/ in a repository, and installs the agent's hooks and MCP server. [name] is what Forge calls the project. The first run offers to import past sessions. Run it again after an upgrade, or to change an option.",
    )
    .helpGroup(START_HERE)
    .addOption(agent.choices(HOSTS.map(({ name }) => name)).default(DEFAULT_HOST.name))
    .option('--local', 'write nothing that git would track')
    .option('--guard', 'have Claude Code or Copilot CLI ask you before a command or an edit that goes against a rule')
    .option('--private', "keep this memory out of other projects' searches")
    .option('--no-private', 'let other projects search it again')
    .option('--notes', 'ask the agent for notes again')
    .option('--no-notes', 'do not ask the agent to write a "Noted" line when you say something lasting')
    .option('--recall-size <characters>', `the most that a brief may hold, ${RECALL_SIZES}`, parseRecallSize)
    .addOption(llm.choices([...PROVIDERS, 'off']))
    .option('--dry-run', 'show what would be written, and write nothing')
    .action(async (name: string | undefined, options: InitCommandOptions) => {
      // Loaded on demand: set-up needs zod and execa, which would slow every other command down.
      const { choosePlaceForInit, planInit } = await import('../../features/setup/init');
      const { local = false, guard = false, dryRun = false } = options;
      const onFault = (fault: Error) =>
        warn(`forge: prompts and replies cannot be stored yet, because ${describeError(fault)}`);
      const steps = planInit(process.cwd(), { ...options, name, local, guard, dryRun }, onFault);
      const place = choosePlaceForInit(process.cwd());
      const isFirstRun = steps[0]?.action === 'create';
      steps.push(...(await planModelSteps(place, isFirstRun, options)));
      runSteps(steps, options);
      if (options.llm && !options.dryRun) await warnOfModelSettings(place);
      if (isFirstRun && !options.dryRun) await (await import('./import')).offerImport(place, options);
      if (options.json || options.dryRun) return;
      if (options.agent === DEFAULT_HOST.name) await nameOtherAgents(place, local);
      if (steps.every(({ action }) => action === 'keep')) return;
      print(
        '',
        `Next: ${hostNamed(options.agent).firstStep}, and work as usual.`,
        'Forge gives your decisions and rules back in each new session, and after a compaction (/compact in Claude Code).',
        '`forge list` shows what it has kept, and `forge doctor` checks the set-up.',
      );
    });
}

export function addUninstallCommand(program: ForgeCommand): void {
  addCommand(program, 'uninstall', 'take Forge out of this project, and keep the memory')
    .description(
      'It removes what `forge init` wrote for every agent, and leaves ~/.forge. It asks before it changes a file that your team shares through git; without a terminal, that needs --yes.',
    )
    .option(
      '--local',
      "turn Forge off for you alone until your next `forge init`, and leave the team's files as they are",
    )
    .action(async (options: CommonOptions & { local?: boolean }) => {
      const { planUninstall, findTeamFiles } = await import('../../features/setup/uninstall');
      const steps = planUninstall(process.cwd(), options.local === true);
      if (!options.yes) await confirmTeamChange(findTeamFiles(steps));
      runSteps(steps, options);
    });
}

async function nameOtherAgents(place: Place, local: boolean): Promise<void> {
  const others = (await import('../../features/setup/other-agents')).findOtherAgents(place);
  if (others.length === 0) return;
  const commands = others.map(({ name }) => `  forge init --agent ${name}${local ? ' --local' : ''}`);
  print('', 'Other agents on this machine can share this memory:', ...commands);
}

async function confirmTeamChange(files: string[]): Promise<void> {
  if (files.length === 0) return;
  const change = `this would take Forge out of ${files.map(formatPath).join(' and ')}, which your team shares through git`;
  if (canAsk({}) && (await askYesOrNo(`Careful: ${change}. Go on?`))) return;
  throw new Refusal(
    `nothing was changed: ${change}`,
    'Run `forge uninstall --local` to turn Forge off for you alone, or add --yes to remove it for everyone.',
  );
}

function parseRecallSize(value: string): number {
  const size = /^\d+(?:[,_]\d{3})*$/.test(value) ? Number(value.replace(/\D/g, '')) : 0;
  if (size >= MIN_LIMIT && size <= LIMITS.compaction) return size;
  throw new InvalidArgumentError(`Expected a number of characters ${RECALL_SIZES}.`);
}

function runSteps(steps: Step[], options: CommonOptions): void {
  const done: Step[] = [];
  try {
    for (const step of steps) {
      if (!options.dryRun) step.run();
      done.push(step);
    }
  } finally {
    const rows = done.map(({ path, action, note }) => ({ path: formatPath(path), action, note }));
    const lines = rows.map(
      ({ path, action, note }) =>
        `${colours.green(formatFileAction(action, options).padEnd(options.dryRun ? 12 : 7))}  ${path}  ${colours.dim(`(${note})`)}`,
    );
    if (steps.length === 0) lines.push('Forge is not installed here.');
    printResult(options, rows, () => lines);
  }
}

function formatPath(path: string): string {
  const [here, fromHome] = [relative('.', path), relative(homeFolder(), path)];
  return toOneLine(/^\.forge(?:[\\/]projects)?$/.test(fromHome) ? `~/${fromHome}` : isAbsolute(here) ? path : here);
}
