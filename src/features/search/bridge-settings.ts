/** In the `_meta` of a query from another Forge. Such a query stays in the project that it reaches, so bridges cannot loop. */
export const BRIDGED = 'forge/bridged';

/** How to reach another Forge. */
export type Bridge = { command: string } | { url: URL; key: string | undefined };

/** Only the environment counts: a file in a cloned project must not choose what runs, or where queries go. */
export function readBridgeSettings(): Bridge | undefined {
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
