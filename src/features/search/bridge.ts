import { join } from 'node:path';
import type { Filter } from '../../facts/tables/match-filter';
import { Refusal } from '../../lib/errors';
import { redact } from '../../lib/secrets/redact';
import { toOneLine } from '../../lib/text/controls';
import { shorten } from '../../lib/text/display';
import type { RemoteHit } from './bridge-client';
import { readBridgeSettings } from './bridge-settings';
import { parseSince } from './filter';

/**
 * Searches the bridged Forge, if one is set, unless the search is limited to a branch of this repository.
 * A failure gives a notice, or throws under FORGE_REQUIRE_MCP.
 */
export async function searchRemote(
  query: string,
  { since, branch }: Filter,
): Promise<{ hits: RemoteHit[]; notice?: string }> {
  try {
    const bridge = readBridgeSettings();
    if (!bridge || branch !== undefined) return { hits: [] };
    // The SDK's client is a bundle of its own, which only a bridged search loads.
    const { queryBridge } = require(join(__dirname, 'bridge.cjs')) as typeof import('./bridge-client');
    const hits = await queryBridge(bridge, redact(query));
    return { hits: hits.filter(({ at }) => since === undefined || Date.parse(at) >= Date.parse(parseSince(since))) };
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
