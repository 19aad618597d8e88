import type { HostLaunch } from '../launch';

export const cursorLaunch: HostLaunch = {
  // `cursor` opens the editor.
  program: 'cursor-agent',
  sessionVariables: /^CURSOR_(?:AGENT|VERSION|PROJECT_DIR|TRACE_ID|TRANSCRIPT_PATH)$/,
  passPrompt: (prompt) => [prompt],
};
