import { rmSync } from 'node:fs';
import { join, relative } from 'node:path';
import { Refusal } from '../../lib/errors';
import { asObject } from '../../lib/text/json';
import { JsonDocument } from '../../lib/text/json-document';
import { keepLettersAndDigits } from '../../lib/text/terms';
import type { Place } from '../../workspace/locate';
import { keepFile, type Step } from '../../workspace/step';
import type { HostSetup } from '../host';
import { ConfigFile, type FileFormat } from '../settings/config-file';
import { makeMissingError } from '../settings/file-checks';
import { readOrEmpty } from '../settings/files';
import { setUpWithFiles } from '../settings/installs';
import { identifyServerOwner, NAME_TAKEN, SERVER_NAME } from '../settings/server';
import { userConfigFolder } from './instructions';
import PLUGIN from './plugin.mjs?raw';

const PLUGIN_NAME = '.opencode/plugins/forge.js';
const PLUGIN_FORMAT: FileFormat = {
  whenInvalid: 'OpenCode cannot load such a plugin',
  bomEncodings: ['utf-8'],
  findProblem: () => undefined,
};

const files = setUpWithFiles('opencode', [{ name: PLUGIN_NAME, planAdd: planPlugin, planRemove: planPluginRemoval }]);

export const opencodeSetup: HostSetup = {
  ...files,
  usesLauncher: true,
  whyNoGuard: 'OpenCode does not let a plugin ask the user',
  checks: { 'opencode hook': checkPlugin, 'opencode MCP': checkServer },
};

const isForgesPlugin = (text: string) => text.includes('`forge init --agent opencode` writes this file');

/** The team's formatter may have changed its quotes and line breaks. */
const isCurrentPlugin = (text: string) => keepLettersAndDigits(text) === keepLettersAndDigits(PLUGIN);

function planPlugin(path: string): Step {
  const file = new ConfigFile(path, PLUGIN_FORMAT);
  if (file.text?.trim() && !isForgesPlugin(file.text))
    throw new Refusal(`${relative('.', path)} is not Forge's plugin`, 'Give it another name and try again.');
  return file.planAdd('plugin', file.text && isCurrentPlugin(file.text) ? file.text : PLUGIN);
}

function planPluginRemoval(path: string): Step {
  if (!isForgesPlugin(readOrEmpty(path))) return keepFile(path, "not Forge's plugin");
  return { path, action: 'remove', note: 'plugin', run: () => rmSync(path) };
}

function checkPlugin(place: Place): string {
  const { text } = new ConfigFile(join(place.checkout, PLUGIN_NAME), PLUGIN_FORMAT);
  if (text && isCurrentPlugin(text)) return `installed in ${PLUGIN_NAME}`;
  throw makeMissingError(
    place,
    files,
    `${PLUGIN_NAME} ${text ? "differs from this Forge's plugin" : 'is missing'}`,
    'wrote the plugin',
  );
}

/** The plugin registers the server only if the user's settings have none of that name. */
function checkServer({ checkout }: Place): string {
  const paths = [join(checkout, '.opencode'), checkout, userConfigFolder()].flatMap((folder) =>
    ['opencode.jsonc', 'opencode.json'].map((name) => join(folder, name)),
  );
  for (const path of paths) {
    const entry = asObject(new JsonDocument(readOrEmpty(path)).valueAt(['mcp', SERVER_NAME]));
    if (entry?.enabled === false) return `switched off in ${path}`;
    if (entry) return identifyServerOwner(entry) === 'forge' ? `registered in ${path}` : NAME_TAKEN;
  }
  return 'registered by the plugin';
}
