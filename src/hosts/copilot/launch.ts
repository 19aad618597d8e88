import type { HostLaunch } from '../launch';

export const copilotLaunch: HostLaunch = {
  program: 'copilot',
  sessionVariables: /^COPILOT_(?:CLI|LOADER_PID|PROJECT_DIR|AGENT_SESSION_ID)$/,
  passPrompt: (prompt) => ['--interactive', prompt],
};
