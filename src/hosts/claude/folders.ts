// Where Claude Code keeps the user's own files.
import { join, resolve } from 'node:path';
import { homeFolder } from '../../workspace/locate';

const readChosenFolder = () => process.env.CLAUDE_CONFIG_DIR?.trim();

export function configFolder(): string {
  return resolve(readChosenFolder() || join(homeFolder(), '.claude'));
}

/** The file with the user's own MCP servers, and with what they have approved in each project. */
export function userStatePath(): string {
  return resolve(readChosenFolder() || homeFolder(), '.claude.json');
}
