import type { HostLaunch } from '../launch';

export const geminiLaunch: HostLaunch = {
  program: 'gemini',
  sessionVariables: /^GEMINI_(?:CLI|CLI_NO_RELAUNCH|CLI_IDE_\w+|SESSION_ID|PROJECT_DIR|CWD)$/,
  passPrompt: (prompt) => ['--prompt-interactive', prompt],
  mention: /(?<!\\)@/g,
};
