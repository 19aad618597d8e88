const OPENING = 'This session is being continued';
const CLOSING = /\n(?:If you need specific details from before|(?:Please c|C)ontinue the conversation from)/;

/** A compaction's summary, without the client's words around it or the analysis that older clients put first. */
export function extractSummary(message: string): string {
  const start = message.startsWith(OPENING) ? (/\nSummary:\s/.exec(message) ?? /\n\n/.exec(message)) : null;
  const [summary = ''] = message.slice(start ? start.index + start[0].length : 0).split(CLOSING);
  return summary.trim();
}
