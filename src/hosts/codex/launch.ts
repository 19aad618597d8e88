import type { HostLaunch } from '../launch';

export const codexLaunch: HostLaunch = {
  program: 'codex',
  sessionVariables: /^CODEX_(?:THREAD_ID|SESSION_ID|CI|SANDBOX\w*)$/,
  passPrompt: (prompt) => [prompt],
};
