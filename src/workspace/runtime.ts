import { existsSync, mkdirSync, readFileSync, realpathSync, renameSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import parseVersion from 'semver/functions/parse';
import { storeFormat, version } from '../../package.json';
import { listFileNames, readIfPresent, writeAtomically } from '../lib/files/files';
import { asText, parseObject } from '../lib/text/json';
import { findNativeBinary, NATIVE_BINARY } from '../store/driver';
import { homeFolder, launcherPath } from './locate';
import { keepFile, type Step } from './step';

/** These load the other bundles, so they are copied last in case the copy is interrupted. */
const ENTRY_BUNDLE = /^(?:cli|hook|mcp|read|ui)\.cjs$/;

/** The newest store format that the Forge in this folder reads. Releases that name none read format 2. */
export function storeFormatOf(packageFolder: string): number {
  return Number(readManifest(packageFolder)?.storeFormat ?? 2);
}

function readManifest(packageFolder: string): Record<string, unknown> | undefined {
  return parseObject(readIfPresent(join(packageFolder, 'package.json')) ?? '');
}

/** Updates the runtime before a store moves or is upgraded. Throws if hooks would be left unable to read the store. */
export function refreshRuntime(): void {
  // Whoever uses only the plugin has no launcher.
  if (!existsSync(launcherPath())) return;
  try {
    planRuntimeInstall().run();
  } catch (error) {
    if (storeFormatOf(join(dirname(launcherPath()), 'runtime')) < storeFormat) throw error;
  }
}

/** Copies this program under ~/.forge, so that hooks outlive npx's cache and need no node_modules. */
export function planRuntimeInstall(): Step {
  const home = dirname(launcherPath());
  const runtime = join(home, 'runtime');
  const source = dirname(__dirname);
  const binary = findNativeBinary();
  // The manifest goes last: it says which version the copy is.
  const files = [
    ...listFileNames(join(source, 'dist'))
      .filter((name) => /\.(?:cjs|md)$/.test(name))
      .sort((left, right) => Number(ENTRY_BUNDLE.test(left)) - Number(ENTRY_BUNDLE.test(right)))
      .map((name) => `dist/${name}`),
    'bin/forge.js',
    'hooks/launcher.cjs',
    'package.json',
  ];
  const copies: [from: string, to: string][] = files.map((name) => [join(source, name), join(runtime, name)]);
  if (binary) copies.unshift([binary, join(runtime, NATIVE_BINARY)]);
  copies.push([join(source, 'hooks', 'launcher.cjs'), launcherPath()]);

  const installed = asText(readManifest(runtime)?.version);
  // A newer runtime is kept, unless it has lost files.
  const isWhole = files.every((name) => existsSync(join(runtime, name)));
  const isNewer = isWhole && (parseVersion(installed)?.compare(version) === 1 || storeFormatOf(runtime) > storeFormat);
  if (isNewer && existsSync(launcherPath())) return keepFile(home, `a newer runtime, ${installed}, is already present`);
  const stale = copies.filter(
    ([from, to]) =>
      (!isNewer || to === launcherPath()) && !(existsSync(to) && readFileSync(to).equals(readFileSync(from))),
  );
  if (stale.length === 0) return keepFile(home, 'launcher and runtime already present');
  const run = () => {
    for (const [from, to] of stale) {
      mkdirSync(dirname(to), { recursive: true, mode: 0o700 });
      // Windows lets a binary that a running server has loaded be moved, but not replaced.
      if (process.platform === 'win32' && from === binary && existsSync(to)) renameSync(to, `${to}.old`);
      writeAtomically(to, readFileSync(from));
    }
    forwardFromProfile();
  };
  return {
    path: home,
    action: installed ? 'update' : 'create',
    note: `launcher and runtime ${version}, for all your projects`,
    run,
  };
}

/** On Windows HOME may be another folder than the user's profile, where cmd and PowerShell look for the launcher. */
function forwardFromProfile(): void {
  const profile = process.platform === 'win32' && process.env.USERPROFILE;
  if (!profile || relative(realpathSync(profile), realpathSync(homeFolder())) === '') return;
  mkdirSync(join(profile, '.forge'), { recursive: true });
  writeAtomically(join(profile, '.forge', 'launcher.cjs'), `require(${JSON.stringify(launcherPath())});\n`);
}
