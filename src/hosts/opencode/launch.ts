import type { HostLaunch } from '../launch';

export const opencodeLaunch: HostLaunch = {
  program: 'opencode',
  sessionVariables: /^(?:AGENT|OPENCODE|OPENCODE_PID)$/,
  passPrompt: (prompt) => ['--prompt', prompt],
};
