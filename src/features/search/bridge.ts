import { join } from 'node:path';
import { Refusal } from '../../lib/errors';
import { redact } from '../../lib/secrets/redact';
import { toOneLine } from '../../lib/text/controls';
import { shorten } from '../../lib/text/display';
import type { RemoteHit } from './bridge-client';
import { readBridgeSettings } from './bridge-settings';

/** Searches the bridged Forge, if one is set. A failure gives a notice, or throws under FORGE_REQUIRE_MCP. */
export async function searchRemote(query: string): Promise<{ hits: RemoteHit[]; notice?: string }> {
  try {
    const bridge = readBridgeSettings();
    if (!bridge) return { hits: [] };
    // The SDK's client is a bundle of its own, which only a bridged search loads.
    const { queryBridge } = require(join(__dirname, 'bridge.cjs')) as typeof import('./bridge-client');
    return { hits: await queryBridge(bridge, redact(query)) };
  } catch (error) {
    const key = process.env.FORGE_MCP_CLIENT_KEY?.trim();
    const { message } = error as Error;
    const cause = shorten(toOneLine(redact(key ? message.replaceAll(key, '…') : message)), 200);
    const failure = `the other Forge is unavailable (${cause})`;
    if (process.env.FORGE_REQUIRE_MCP === 'true')
      throw new Refusal(failure, 'Check the FORGE_MCP_ variables, or unset FORGE_REQUIRE_MCP to search locally.');
    return { hits: [], notice: `Only local memory was searched: ${failure}.` };
  }
}
