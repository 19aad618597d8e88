import type { HostLaunch } from '../launch';

export const codexLaunch: HostLaunch = {
  program: 'codex',
  sessionVariables: /^CODEX_(?:THREAD_ID|SESSION_ID|CI|SANDBOX\w*)$/,
  // The shared background server would outlive a stop, and run hooks in another session's environment.
  passPrompt: (prompt) => ['--no-daemon', prompt],
};
