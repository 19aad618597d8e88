const QUOTE = 0x22;
const BACKSLASH = 0x5c;

export const MAX_STRING_BYTES = 1_500_000;
export const MAX_DOCUMENT_BYTES = 4_000_000;
// Once a document is this large, its further strings are images and tool output, not speech.
const CROWDED_BYTES = 2_000_000;
const CROWDED_STRING_BYTES = 4_000;

/** Collects one JSON document of any size in bounded memory, by cutting its longest strings short. */
export class JsonClipper {
  private readonly kept = Buffer.allocUnsafeSlow(MAX_DOCUMENT_BYTES);
  private size = 0;
  private overflowed = false;
  private inString = false;
  private escaped = false;
  private room = 0;
  private depth = 0;
  private opened = false;

  /** The outermost object has closed, or there is no point in reading on. */
  get finished(): boolean {
    return this.overflowed || (this.opened && this.depth <= 0);
  }

  push(chunk: Buffer): void {
    for (let index = 0; index < chunk.length && !this.finished; ) {
      index = this.inString ? this.takeString(chunk, index) : this.takeStructure(chunk, index);
    }
  }

  /** Undefined if the document is too large even with its strings cut. Makes the clipper ready for the next one. */
  take(): string | undefined {
    const text = this.overflowed ? undefined : this.kept.toString('utf8', 0, this.size);
    this.size = this.depth = 0;
    this.overflowed = this.inString = this.escaped = this.opened = false;
    return text;
  }

  private takeStructure(chunk: Buffer, from: number): number {
    let index = from;
    while (index < chunk.length && !this.inString && !this.finished) {
      const byte = chunk[index++];
      if (byte === 0x7b) {
        this.depth++;
        this.opened = true;
      } else if (byte === 0x7d) this.depth--;
      else if (byte === QUOTE) this.inString = true;
    }
    this.room = this.size > CROWDED_BYTES ? CROWDED_STRING_BYTES : MAX_STRING_BYTES;
    this.keep(chunk, from, index);
    return index;
  }

  private takeString(chunk: Buffer, from: number): number {
    const end = this.closingQuote(chunk, from);
    const length = Math.max(0, Math.min(end - from, this.room));
    this.keep(chunk, from, from + length);
    this.room -= end - from;
    if (end === chunk.length) return end;
    if (this.room < 0) this.dropPartialEscape();
    this.inString = false;
    this.keep(chunk, end, end + 1);
    return end + 1;
  }

  private closingQuote(chunk: Buffer, from: number): number {
    for (let start = from; ; ) {
      const quote = chunk.indexOf(QUOTE, start);
      const end = quote < 0 ? chunk.length : quote;
      let slashes = 0;
      while (end - slashes > start && chunk[end - slashes - 1] === BACKSLASH) slashes++;
      const carried = this.escaped && end - slashes === start ? 1 : 0;
      const isEscaped = (slashes + carried) % 2 === 1;
      this.escaped = isEscaped && quote < 0;
      if (quote < 0 || !isEscaped) return end;
      start = quote + 1;
    }
  }

  /** A cut may fall inside \uXXXX, or between a backslash and what it escapes. */
  private dropPartialEscape(): void {
    const slash = this.kept.subarray(this.size - 6, this.size).lastIndexOf(BACKSLASH);
    if (slash < 0) return;
    this.size -= 6 - slash;
    while (this.kept[this.size - 1] === BACKSLASH) this.size--;
  }

  private keep(chunk: Buffer, from: number, to: number): void {
    if (this.size + to - from > MAX_DOCUMENT_BYTES) this.overflowed = true;
    else this.size += chunk.copy(this.kept, this.size, from, to);
  }
}
