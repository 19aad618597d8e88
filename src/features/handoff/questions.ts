import type { Screen } from './screen';

/** A question that stood for less may only have been half drawn. */
const STOOD_MS = 1000;

/** An agent that prints line by line leaves its answered questions on the screen, where they would block every message. */
export class Questions {
  private open: { upToCursor: string; at: string } | undefined;
  private answered = '';

  /** Notes the question that the screen shows. */
  notice({ lines, cursor }: Screen, stillMs: number, at: string): void {
    if (stillMs < STOOD_MS || this.open) return;
    this.open = { upToCursor: lines.slice(0, cursor.y + 1).join('\n'), at };
  }

  /** A question has been answered once the cursor has moved on below it, and a hook has run since. */
  hideAnswered(screen: Screen, lastHookAt = ''): Screen {
    const text = screen.lines.join('\n');
    if (!text.startsWith(this.answered)) this.answered = '';
    if (this.open && !text.startsWith(this.open.upToCursor)) this.open = undefined;
    if (this.open && lastHookAt > this.open.at && screen.cursor.y >= this.open.upToCursor.split('\n').length) {
      this.answered = this.open.upToCursor;
      this.open = undefined;
    }
    const hidden = this.answered.replace(/[^\n]/g, '') + text.slice(this.answered.length);
    return { ...screen, lines: hidden.split('\n') };
  }
}
