import { basename, join } from 'node:path';
import { readIfPresent, writeAtomically } from '../lib/files/files';
import { asObject, asText, parseObject } from '../lib/text/json';
import type { Place } from './locate';

/** The contents of state.json: settings that are needed even when the database cannot be opened. */
export interface State {
  name: string;
  /** Where init put Claude Code's hooks. */
  hooks?: 'shared' | 'local' | 'removed';
  /** `forge uninstall --local` has turned Forge off for this user, whatever the team's files say. */
  off?: boolean;
  /** Whether init put Codex's settings in files that git tracks, or in excluded ones. */
  codex?: 'shared' | 'local';
  /** What init did for each of the other hosts, by the host's name. */
  installs?: Record<string, HostInstall>;
  /** The user chose the plugin, or it has run here. */
  plugin?: { ranAt?: string };
  /** For each settings file, by name. */
  empties?: Record<string, EmptyContainers>;
  /** Init created `.claude/`. */
  madeClaudeFolder?: boolean;
  madeCodexFolder?: boolean;
  /** The name of the user's choice of a model, which is kept under FORGE_HOME. */
  modelConsent?: string;
  /** The user has turned the asking for notes off. */
  notes?: false;
  /** The user's own limit on a brief, in characters. */
  recallSize?: number;
  /** The user has heard that an older Forge's guesses are out of the briefs. */
  toldOfGuesses?: boolean;
  lastError?: { at: string; message: string; told: boolean };
}

interface HostInstall {
  /** Whether its settings are in files that git tracks, or in excluded ones. */
  scope: 'shared' | 'local';
  /** The folders that init created, innermost first. These and the files are named from the top of the checkout. */
  madeFolders: string[];
  empties: Record<string, EmptyContainers>;
}

/** For a host under `installs`: whether `forge uninstall` has run, and no init for that host since. */
export function isHostUninstalled(state: State | undefined, host: string): boolean {
  return state?.off === true || (state?.hooks === 'removed' && !state.installs?.[host]);
}

export function stateFile(place: Place): string {
  return join(place.folder, 'state.json');
}

/** Undefined if the file is missing or cut off. */
export function readState(place: Place): State | undefined {
  const state = parseObject(readIfPresent(stateFile(place)) ?? '');
  const isSound = asText(state?.name) && (state?.lastError === undefined || asText(asObject(state.lastError)?.at));
  return isSound ? (state as unknown as State) : undefined;
}

export function updateState(place: Place, changes: Partial<State>): void {
  const state = { name: basename(place.root), ...readState(place), ...changes };
  writeAtomically(stateFile(place), `${JSON.stringify(state, null, 2)}\n`, 0o600);
}

/** By JSON path, the text of objects and arrays that were empty before init, so that uninstall can restore them. */
export type EmptyContainers = Record<string, string>;
