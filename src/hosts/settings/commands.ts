// The command lines of hooks. A team commits them, so each is the same on every system, and most are read by two shells.
// All are silent and exit with 0 for a teammate who has no Forge or no Node.

const LAUNCHER = '.forge/launcher.cjs';
/** To PowerShell, `set` is Set-Variable and this quote opens a string, which hides the sh code. To sh it is escaped. */
const START_OF_SH = String.raw`set _ \';`;
/** Ends that string, and begins a comment that hides the rest from sh. */
const END_OF_SH = "#';";

/** For a client that runs a hook in sh or bash, and on Windows in PowerShell. */
export function buildLauncherCommand(subcommand: string): string {
  const sh = `f=~/${LAUNCHER}; ${runIfInstalled(subcommand)}`;
  return `${START_OF_SH} ${sh} ${END_OF_SH} ${buildPowerShellCommand(subcommand)}`;
}

/**
 * The same for a client that replaces each `$NAME` in its settings with the environment variable of that name, in any
 * case on Windows. sh needs no variable here, and PowerShell's are in braces with a scope, so none has such a name.
 */
export function buildUnexpandableCommand(subcommand: string): string {
  const sh = runIfInstalled(subcommand).replaceAll('"$f"', `~/${LAUNCHER}`);
  const powerShell = buildPowerShellCommand(subcommand).replace(
    /\$(\w+:)?(\w+)/g,
    (_, scope = 'local:', name) => `\${${scope}${name}}`,
  );
  return `${START_OF_SH} ${sh} ${END_OF_SH} ${powerShell}`;
}

/** The same for a client that puts `$input |` before the command in PowerShell. The first word saves that input. */
export function buildPipedCommand(subcommand: string): string {
  const sh = `f=~/${LAUNCHER}; ${runIfInstalled(subcommand)}`;
  const powerShell = buildPowerShellCommand(subcommand).replace('node $f', () => '$payload | node $f');
  return `${START_OF_SH.replace('_', 'payload -Description')} ${sh} ${END_OF_SH} ${powerShell}`;
}

/** The same for a command that the user is shown. It is short, but starts Node even where there is no Forge. */
export function buildShortCommand(subcommand: string): string {
  // The target is /dev/null in sh. In PowerShell it is an unset variable, which discards the output as $null does.
  // sh never reaches the trap. PowerShell sets it first, and so keeps quiet if there is no Node.
  return `node "$HOME/${LAUNCHER}" ${subcommand} 2>\${0+/dev/null};exit 0;trap{exit}`;
}

/** For sh alone. `agent` names the host, where the client has no setting for a hook's environment. */
export function buildShCommand(subcommand: string, agent?: string): string {
  return `f="$HOME/${LAUNCHER}"; ${runIfInstalled(subcommand, agent)}`;
}

/** For PowerShell 5.1 and later. Node is in no pipeline, so it inherits the input and output, and nothing recodes them. */
export function buildPowerShellCommand(subcommand: string, agent?: string): string {
  const setAgent = agent ? `$env:FORGE_AGENT='${agent}'; ` : '';
  const findLauncher = `$f=($env:HOME,$env:USERPROFILE)[!$env:HOME]+'/${LAUNCHER}'`;
  return `${setAgent}${findLauncher}; try { if (Test-Path -LiteralPath $f) { node $f ${subcommand} } } catch {}; exit 0`;
}

/** For a client that runs a hook in PowerShell or in cmd. To PowerShell cmd's code is a string; cmd skips all after `rem`. */
export function buildWindowsCommand(subcommand: string, agent: string): string {
  const launcher = `"%USERPROFILE%/${LAUNCHER}"`.replaceAll('/', '\\');
  const cmd = `(set FORGE_AGENT=${agent})& (if exist ${launcher} node ${launcher} ${subcommand} 2>nul)& exit 0`;
  return `set _= '& ${cmd} & rem '; ${buildPowerShellCommand(subcommand, agent)}`;
}

/** A hook of the user's own may run the launcher too, so only a command that starts as Forge's do counts. */
export function isForgeCommand(command: string): boolean {
  const sh = `f="$HOME/${LAUNCHER}";`;
  const forTwoShells = [`f=~/${LAUNCHER};`, `[ ! -f ~/${LAUNCHER} ]`].map((start) => `${START_OF_SH} ${start}`);
  const starts = [sh, `sh -c '${sh}`, ...forTwoShells, buildShortCommand('capture')];
  return starts.some((start) => command.startsWith(start));
}

function runIfInstalled(subcommand: string, agent?: string): string {
  const setAgent = agent ? `FORGE_AGENT=${agent} ` : '';
  return `[ ! -f "$f" ] || ! command -v node >/dev/null || ${setAgent}exec node "$f" ${subcommand}`;
}
