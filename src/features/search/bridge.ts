import { join } from 'node:path';
import { Refusal } from '../../lib/errors';
import { redact } from '../../lib/secrets/redact';
import { shorten, toOneLine } from '../../lib/text/display';

/** In the `_meta` of a query from another Forge. Such a query stays in the project that it reaches, so bridges cannot loop. */
export const BRIDGED = 'forge/bridged';

/** How to reach another Forge. */
export type Bridge = { command: string } | { url: URL; key: string | undefined };

export interface RemoteHit {
  type: 'fact' | 'turn';
  kind: string;
  snippet: string;
  at: string;
  project: string;
  id?: string;
  status?: string;
  speaker?: string;
  outdated?: boolean;
  guess?: boolean;
  remote: true;
}

/** Only the environment counts: a file in a cloned project must not choose what runs, or where queries go. */
function configuredBridge(): Bridge | undefined {
  const { FORGE_MCP_BRIDGE: mode, FORGE_MCP_SERVER_CMD: command, FORGE_MCP_SERVER_URL: url } = process.env;
  if (!mode) return undefined;
  if (mode !== 'stdio' && mode !== 'http') throw new Error('FORGE_MCP_BRIDGE must be stdio or http');
  if (mode === 'stdio') {
    if (!command) throw new Error('FORGE_MCP_SERVER_CMD is not set');
    return { command };
  }
  if (!url || !/^https?:/.test(url) || !URL.canParse(url))
    throw new Error('FORGE_MCP_SERVER_URL is not an http(s) URL');
  return { url: new URL(url), key: process.env.FORGE_MCP_CLIENT_KEY?.trim() };
}

/** What the other Forge finds, if there is one. If it fails there is a notice, or under FORGE_REQUIRE_MCP a refusal. */
export async function searchRemote(query: string): Promise<{ hits: RemoteHit[]; notice?: string }> {
  try {
    const bridge = configuredBridge();
    if (!bridge) return { hits: [] };
    // The SDK's client is a bundle of its own, which only a bridged search pays for.
    const { ask } = require(join(__dirname, 'bridge.cjs')) as typeof import('./bridge-client');
    return { hits: await ask(bridge, redact(query)) };
  } catch (error) {
    const key = process.env.FORGE_MCP_CLIENT_KEY?.trim();
    const said = (error as Error).message;
    const cause = shorten(toOneLine(redact(key ? said.replaceAll(key, '…') : said)), 200);
    const failure = `the other Forge is unavailable (${cause})`;
    if (process.env.FORGE_REQUIRE_MCP === 'true')
      throw new Refusal(failure, 'Check the FORGE_MCP_ variables, or unset FORGE_REQUIRE_MCP to search locally.');
    return { hits: [], notice: `Only local memory was searched: ${failure}.` };
  }
}
