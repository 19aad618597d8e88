import { Questions } from './questions';
import { hasMark, type MessageRecord, readRecord, writeRecord } from './records';
import { ASKING, findReasonToHoldEnter, findReasonToWait, NOT_SHOWN, type Phase, type Screen } from './screen';
import { isWaitingForInput, readsWholeLines } from './terminal';
import { nameInTmux, type Tmux } from './tmux';

// A client takes an Enter that comes with the text for part of the paste.
const PAUSE_BEFORE_ENTER_MS = 500;
const LOST_PASTE_MS = 30_000;
const BLANK_START_MS = 6000;
// A terminal that reads whole lines drops the rest of a longer one.
const MAX_LINE_BYTES = process.platform === 'linux' ? 4095 : 1023;
// A clock or a logo elsewhere on the screen may never stand still.
const WATCHED_LINES = 6;

type Outcome = Pick<MessageRecord, 'state' | 'reason'>;

interface Paste {
  messageId: string;
  at: number;
  before: Screen;
  metDialog?: boolean;
  isSubmitted?: boolean;
}

const BEING_TYPED: Outcome = { state: 'waiting', reason: 'it is being typed' };

/** Types messages into an agent's pane, in two steps, and looks at the pane before each. */
export class Typist {
  private nearCursor = { text: '', since: 0 };
  private pasted: Paste | undefined;
  private submittedAt = '';
  private readonly questions = new Questions();

  constructor(
    private readonly id: string,
    private readonly tmux: Tmux,
    private readonly pane: string,
    /** Such an agent got its first message as an argument, and takes a paste of several lines as one prompt. */
    private readonly isBuiltInTarget: boolean,
    /** The program is a host's, also in a custom target. It reads keys before it is ready, so only its prompt counts. */
    private readonly drawsPrompt: boolean,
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

  private step(messageId: string, text: string): Outcome {
    const shown = this.readScreen();
    const screen = this.questions.hideAnswered(shown, readRecord(this.id, 'hook')?.at);
    const [phase, stillMs] = [this.readPhase(messageId), Date.now() - this.nearCursor.since];
    const reason = findReasonToWait(screen, phase, stillMs);
    if (reason === ASKING) this.questions.notice(shown, stillMs, new Date().toISOString());
    const pasted = this.pasted?.messageId === messageId ? this.pasted : undefined;
    // The user may have pressed Enter first.
    if (pasted?.isSubmitted || hasMark(this.id, `seen-${messageId}`)) return { state: 'submitted' };
    if (pasted && !pasted.metDialog && !reason && Date.now() - pasted.at > LOST_PASTE_MS)
      return { state: 'unconfirmed', reason: 'it was pasted, and the prompt is empty again' };
    // A dialog that opened at the moment of the paste has swallowed it, if the prompt is empty afterwards.
    if (pasted && !(pasted.metDialog && !reason)) return this.submit(pasted, screen, phase);
    if (reason) return { state: 'waiting', reason };
    if (phase === 'unseen' && this.mayBeStarting(screen)) return { state: 'waiting', reason: 'the agent is starting' };
    if (Buffer.byteLength(text) > MAX_LINE_BYTES && readsWholeLines())
      return { state: 'not_sent', reason: `this agent's terminal takes at most ${MAX_LINE_BYTES} bytes at once` };
    this.pasted = { messageId, at: Date.now(), before: screen };
    // A program that draws no cursor of its own may take each line for a prompt.
    this.paste(this.isBuiltInTarget || !screen.cursor.isVisible ? text : text.replaceAll('\n', ' '), ['-p']);
    return BEING_TYPED;
  }

  private submit(pasted: Paste, screen: Screen, phase: Phase): Outcome {
    const reason = findReasonToHoldEnter(screen, pasted.before, phase);
    pasted.metDialog ||= reason !== undefined && reason !== NOT_SHOWN;
    if (reason) return { state: 'waiting', reason };
    if (Date.now() - Math.max(pasted.at, this.nearCursor.since) < PAUSE_BEFORE_ENTER_MS) return BEING_TYPED;
    pasted.isSubmitted = true;
    this.submittedAt = new Date().toISOString();
    this.paste('\r', []);
    return { state: 'submitted' };
  }

  /** A full-screen program takes keys before it has drawn anything. */
  private mayBeStarting({ lines }: Screen): boolean {
    const isBlank = !this.submittedAt && lines.join('').trim() === '';
    return isBlank && Date.now() - this.nearCursor.since < BLANK_START_MS && !readsWholeLines();
  }

  private readPhase(messageId: string): Phase {
    const hook = readRecord(this.id, 'hook');
    if (hook?.activity !== 'idle') return hook?.activity ?? 'unseen';
    if (messageId === this.id) return 'starting';
    const holdsFirstPrompt = this.isBuiltInTarget && !hasMark(this.id, `seen-${this.id}`);
    return holdsFirstPrompt || hook.at < this.submittedAt ? 'working' : 'idle';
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
    const [status = '', ...lines] = text.split('\n');
    const [x, y, flag, foreground = ''] = status.split(' ');
    const isReading = !this.drawsPrompt && isWaitingForInput();
    const near = [status, ...lines.slice(Math.max(0, Number(y) - WATCHED_LINES), Number(y) + 1)].join('\n');
    if (near !== this.nearCursor.text) this.nearCursor = { text: near, since: Date.now() };
    return { lines, cursor: { x: Number(x), y: Number(y), isVisible: flag === '1' }, foreground, isReading };
  }
}
