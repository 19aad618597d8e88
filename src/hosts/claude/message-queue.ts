import { asText, type JsonObject } from '../../lib/text/json';
import { extractTypedText } from '../authorship';
import type { Finding } from './transcript-reader';

// Rows may be lost or never written, so the copy must not grow with the transcript.
const MAX_WAITING = 20;

/** Follows the client's queue of mid-turn messages, since older clients name a message only as it joins. */
export class MessageQueue {
  private waiting: string[] = [];

  /** Takes a `queue-operation` row, and returns the message that it hands to the running turn, if any. */
  follow(row: JsonObject): Finding[] {
    const content = asText(row.content);
    if (row.operation === 'enqueue') this.waiting = [...this.waiting, content ?? ''].slice(-MAX_WAITING);
    // The user took the messages back to edit them.
    else if (row.operation === 'popAll') this.waiting = [];
    // It starts a turn, and so gets a row of its own.
    else if (row.operation === 'dequeue') this.leave(content);
    else if (row.operation === 'remove') {
      const text = extractTypedText(this.leave(content));
      const getsOwnRow = row.commandUuid !== undefined;
      if (text && !text.startsWith('/') && !getsOwnRow) return [{ type: 'dequeued', text }];
    }
    return [];
  }

  /** The named message leaves, or else the oldest. */
  private leave(content: string | undefined): string {
    const index = content ? this.waiting.indexOf(content) : 0;
    const [left] = index < 0 ? [] : this.waiting.splice(index, 1);
    return content ?? left ?? '';
  }
}
