import { asText, type JsonObject } from '../../lib/text/json';
import { extractTypedText } from '../authorship';
import type { Finding } from '../transcript';

// Rows may be lost or never written, so the copy must not grow with the transcript.
const MAX_WAITING = 20;

/** A copy of the client's queue of mid-turn messages. Older clients give a message's text only when it is enqueued. */
export class MessageQueue {
  private waiting: string[] = [];

  /** Takes a `queue-operation` row, and returns the message that it hands to the running turn, if any. */
  applyOperation(row: JsonObject): Finding[] {
    const content = asText(row.content);
    if (row.operation === 'enqueue') this.waiting = [...this.waiting, content ?? ''].slice(-MAX_WAITING);
    // The user took the messages back to edit them.
    else if (row.operation === 'popAll') this.waiting = [];
    // It starts a turn, and so gets a row of its own.
    else if (row.operation === 'dequeue') this.removeMessage(content);
    else if (row.operation === 'remove') {
      const text = extractTypedText(this.removeMessage(content));
      const getsOwnRow = row.commandUuid !== undefined;
      if (text && !text.startsWith('/') && !getsOwnRow) return [{ type: 'dequeued', text }];
    }
    return [];
  }

  /** Removes and returns the named message, or the oldest if none is named. */
  private removeMessage(content: string | undefined): string {
    const index = content ? this.waiting.indexOf(content) : 0;
    const [removed] = index < 0 ? [] : this.waiting.splice(index, 1);
    return content ?? removed ?? '';
  }
}
