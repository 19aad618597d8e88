import { execaSync } from 'execa';
import { type MessageRecord, readRecord, writeRecord } from './records';
import { findDanger, findReasonToWait, type Screen } from './screen';
import { nameInTmux, type Tmux } from './tmux';

// A client takes an Enter that comes with the text for part of the paste.
const PAUSE_BEFORE_ENTER_MS = 500;
// A terminal that reads whole lines drops the rest of a longer one.
const MAX_LINE_BYTES = process.platform === 'linux' ? 4095 : 1023;

/** Types messages into an agent's pane, in two steps, and looks at the pane before each. */
export class Typist {
  private lastScreen = { text: '', since: 0 };
  private pasted: { messageId: string; at: number; isSubmitted: boolean } | undefined;
  private submittedAt = '';

  constructor(
    private readonly id: string,
    private readonly tmux: Tmux,
    private readonly pane: string,
    private readonly isSupportedHost: boolean,
  ) {}

  /** Takes the next step for a waiting message, or saves why it cannot. */
  advance(messageId: string, { at, digest, reason: before }: MessageRecord, text: string | undefined): void {
    const save = (state: MessageRecord['state'], reason?: string) =>
      writeRecord(this.id, `message-${messageId}`, { state, at, reason, ...(state === 'waiting' && { digest }) });
    const { state, reason } = text
      ? this.step(messageId, text)
      : { state: 'not_sent' as const, reason: 'tmux lost it' };
    if (state !== 'waiting' || reason !== before) save(state, reason);
  }

  private step(messageId: string, text: string): Pick<MessageRecord, 'state' | 'reason'> {
    const screen = this.readScreen();
    const hook = readRecord(this.id, 'hook');
    const activity = hook?.activity === 'idle' && hook.at < this.submittedAt ? 'working' : hook?.activity;
    if (this.pasted?.messageId !== messageId) {
      const reason = findReasonToWait(screen, activity, Date.now() - this.lastScreen.since);
      if (reason) return { state: 'waiting', reason };
      if (Buffer.byteLength(text) > MAX_LINE_BYTES && readsWholeLines())
        return { state: 'not_sent', reason: `this agent's terminal takes at most ${MAX_LINE_BYTES} bytes at once` };
      this.pasted = { messageId, at: Date.now(), isSubmitted: false };
      // A program that draws no cursor of its own may take each line for a prompt.
      this.paste(this.isSupportedHost || !screen.cursor.isVisible ? text : text.replaceAll('\n', ' '), ['-p']);
    } else if (!this.pasted.isSubmitted && Date.now() - this.pasted.at >= PAUSE_BEFORE_ENTER_MS) {
      const reason = findDanger(screen, activity, true);
      if (reason) return { state: 'waiting', reason };
      this.pasted.isSubmitted = true;
      this.submittedAt = new Date().toISOString();
      this.paste('\r', []);
    }
    return this.pasted.isSubmitted ? { state: 'submitted' } : { state: 'waiting', reason: 'it is being typed' };
  }

  /** Unlike `send-keys`, a paste reaches only this pane, also while the user scrolls in it. */
  private paste(input: string, flags: string[]): void {
    const buffer = nameInTmux(this.id, 'typing');
    const load = ['load-buffer', '-b', buffer, '-'];
    this.tmux.run([load, ['paste-buffer', ...flags, '-d', '-b', buffer, '-t', this.pane]], { input });
  }

  private readScreen(): Screen {
    const format = '#{cursor_x} #{cursor_y} #{cursor_flag} #{pane_current_command}';
    const text = this.tmux.run([
      ['display-message', '-p', '-t', this.pane, format],
      ['capture-pane', '-p', '-t', this.pane],
    ]);
    if (text !== this.lastScreen.text) this.lastScreen = { text, since: Date.now() };
    const [status = '', ...lines] = text.split('\n');
    const [x, y, flag, foreground = ''] = status.split(' ');
    return { lines, cursor: { x: Number(x), y: Number(y), isVisible: flag === '1' }, foreground };
  }
}

/** This process shares the agent's terminal. */
function readsWholeLines(): boolean {
  return /\sicanon\b/.test(execaSync('stty', ['-a'], { stdin: 'inherit', reject: false }).stdout ?? '');
}
