import { isAbsolute, relative } from 'node:path';
import { type Command, InvalidArgumentError, Option } from 'commander';
import type { Check } from '../../features/doctor/doctor';
import { PROVIDERS, type ProviderName } from '../../features/model/providers/provider';
import { LIMITS, MIN_LIMIT } from '../../features/recall/brief/brief';
import { DEFAULT_HOST, HOSTS, type HostName, hostNamed } from '../../hosts/hosts';
import { Refusal } from '../../lib/errors';
import { toOneLine } from '../../lib/text/display';
import { homeFolder } from '../../workspace/locate';
import type { Step } from '../../workspace/step';
import { canAsk, confirmed } from './input';
import { subcommand } from './options';
import { colours, DONE, type JsonOption, print, report, warn } from './output';
import { modelSteps, warnOfModelSettings } from './refine';

type InitOptions = JsonOption & {
  agent: HostName;
  local?: boolean;
  dryRun?: boolean;
  guard?: boolean;
  private?: boolean;
  notes?: boolean;
  recallSize?: number;
  llm?: ProviderName | 'off';
  yes?: boolean;
};

type DoctorOptions = JsonOption & { fix?: boolean; yes?: boolean };

// Loaded on demand: set-up needs zod and execa, which would slow every other command down.
const setUp = () => import('../../features/setup/init');
const doctor = () => import('../../features/doctor/doctor');

export function addSetupCommands(program: Command): void {
  subcommand(program, 'init [name]', 'set Forge up in this project')
    .addOption(
      new Option('--agent <name>', "whose hooks to install; Claude Code's plugin brings its own")
        .choices(HOSTS.map(({ name }) => name))
        .default(DEFAULT_HOST.name),
    )
    .option('--local', 'write nothing that git would track')
    .option('--guard', 'also ask before a command or an edit that goes against a rule')
    .option('--private', "keep this memory out of other projects' searches")
    .option('--no-private', 'let other projects search it again')
    .option('--notes', 'ask the agent for notes again')
    .option('--no-notes', 'do not ask the agent for notes')
    .option(
      '--recall-size <characters>',
      `the most that a brief may hold, from ${MIN_LIMIT} to ${LIMITS.compaction}`,
      recallSize,
    )
    .addOption(
      new Option('--llm <provider>', 'have a model refine what is kept; new turns are sent to it').choices([
        ...PROVIDERS,
        'off',
      ]),
    )
    .option('--dry-run', 'show what would be written, and write nothing')
    .action(async (name: string | undefined, options: InitOptions) => {
      const settings = {
        name,
        agent: options.agent,
        local: options.local === true,
        guard: options.guard === true,
        dryRun: options.dryRun === true,
        private: options.private,
        notes: options.notes,
        recallSize: options.recallSize,
      };
      const steps = (await setUp()).planInit(process.cwd(), settings, ({ message, cure }) =>
        warn(`forge: turns will wait, because ${message}. ${cure}`),
      );
      const place = (await setUp()).choosePlaceForInit(process.cwd());
      const isFirstRun = steps[0]?.action === 'create';
      steps.push(...(await modelSteps(place, isFirstRun, options)));
      carryOut(steps, options);
      if (options.llm && !options.dryRun) await warnOfModelSettings(place);
      if (isFirstRun && !options.dryRun) await (await import('./import')).offerImport(place, options);
      if (options.json || options.dryRun || steps.every(({ action }) => action === 'keep')) return;
      print(
        '',
        `Next: ${hostNamed(options.agent).firstStep}, and work as usual. Run /compact to see Forge give your decisions and rules back.`,
        '`forge brief` shows what it has kept, and `forge doctor` checks the set-up.',
      );
    });

  subcommand(program, 'uninstall', "take Forge's hooks and MCP server out of this project, and keep the memory")
    .option('--local', "turn Forge off for you alone, and leave the team's files as they are")
    .action(async (options: JsonOption & { local?: boolean; yes?: boolean }) => {
      const { planUninstall, findTeamFiles } = await import('../../features/setup/uninstall');
      const steps = planUninstall(process.cwd(), options.local === true);
      if (!options.yes) await confirmTeamChange(findTeamFiles(steps));
      carryOut(steps, options);
    });

  subcommand(program, 'doctor', 'check the hooks, driver, database and last capture')
    .option('--fix', 'apply the cures that are safe')
    .action(async (options: DoctorOptions) => {
      const checks = await runDoctor(options);
      report(options, checks, () => checks.flatMap(checkLines));
      if (checks.some(({ ok }) => !ok)) process.exitCode = 1;
    });

  // For doctor, which asks the Forge that hooks run.
  program.command('driver', { hidden: true }).action(async () => print((await doctor()).driverName()));
}

async function runDoctor(options: DoctorOptions): Promise<Check[]> {
  const { runChecks } = await doctor();
  const checks = runChecks(process.cwd(), options.fix === true, options.yes);
  const secrets = checks.find(({ name, ok, cure }) => name === 'secrets' && ok && cure);
  if (!secrets || !options.fix || !canAsk(options)) return checks;
  if (!(await confirmed(`Forge found ${secrets.detail}. Redact now? This cannot be undone.`))) return checks;
  return runChecks(process.cwd(), true, true).map((check, at) => (checks[at]?.fixed ? checks[at] : check));
}

async function confirmTeamChange(files: string[]): Promise<void> {
  if (files.length === 0) return;
  const change = `this would take Forge out of ${files.map(shownPath).join(' and ')}, which your team shares through git`;
  if (canAsk({}) && (await confirmed(`Careful: ${change}. Go on?`))) return;
  throw new Refusal(
    `nothing was changed: ${change}`,
    'Run `forge uninstall --local` to turn Forge off for you alone, or add --yes to remove it for everyone.',
  );
}

function recallSize(value: string): number {
  const size = /^\d+(?:[,_]\d{3})*$/.test(value) ? Number(value.replace(/\D/g, '')) : 0;
  if (size >= MIN_LIMIT && size <= LIMITS.compaction) return size;
  throw new InvalidArgumentError(`Expected a number of characters from ${MIN_LIMIT} to ${LIMITS.compaction}.`);
}

function carryOut(steps: Step[], options: JsonOption & { dryRun?: boolean }): void {
  const done: Step[] = [];
  try {
    for (const step of steps) {
      if (!options.dryRun) step.run();
      done.push(step);
    }
  } finally {
    const rows = done.map(({ path, action, note }) => ({ path: shownPath(path), action, note }));
    const verb = (action: Step['action']) => (options.dryRun && action !== 'keep' ? `would ${action}` : DONE[action]);
    const lines = rows.map(
      ({ path, action, note }) =>
        `${colours.green(verb(action).padEnd(options.dryRun ? 12 : 7))}  ${path}  ${colours.dim(`(${note})`)}`,
    );
    if (steps.length === 0) lines.push('Forge is not installed here.');
    report(options, rows, () => lines);
  }
}

function shownPath(path: string): string {
  const [here, fromHome] = [relative('.', path), relative(homeFolder(), path)];
  return toOneLine(/^\.forge(?:[\\/]projects)?$/.test(fromHome) ? `~/${fromHome}` : isAbsolute(here) ? path : here);
}

function checkLines({ name, ok, detail, cure, fixed }: Check): string[] {
  const verdict = ok ? colours.green(fixed ? 'fixed' : 'ok   ') : colours.red('FAULT');
  const extra = [fixed, cure].flatMap((line) => (line ? `${' '.repeat(22)}${toOneLine(line)}` : []));
  return [`${verdict}  ${name.padEnd(13)}  ${toOneLine(detail)}`, ...extra];
}
