// A transcript keeps what was said under FORGE_DISABLE=1. So that nothing reads it in later, a disabled hook
// writes down its time and prompt id, and no word of the conversation.
import { appendFileSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { listFileNames, readIfPresent } from '../../lib/files/files';
import { fingerprint } from '../../lib/text/hash';
import { asText, parseObject } from '../../lib/text/json';
import { forgeHome } from '../../workspace/locate';

/** From `at` until the next mark, Forge was off or on. */
interface Mark {
  at: string;
  isOff: boolean;
  promptId?: string | null;
}

const marksFolder = () => join(forgeHome(), 'disabled');
const marksFile = (sessionId: string) => join(marksFolder(), fingerprint(sessionId));

export function markDisabled(sessionId: string, promptId: string | null): void {
  appendMarks(sessionId, [{ at: new Date().toISOString(), isOff: true, promptId }]);
}

/** Call it from every hook that is not disabled. */
export function markEnabled(sessionId: string): void {
  if (readMarks(marksFile(sessionId)).at(-1)?.isOff)
    appendMarks(sessionId, [{ at: new Date().toISOString(), isOff: false }]);
}

/** A fork copies rows with their times and does not say from where, so it takes on every session's disabled times. */
export function inheritDisabledTimes(forkId: string): void {
  const spans = listFileNames(marksFolder()).flatMap((name) => {
    const marks = readMarks(join(marksFolder(), name));
    return marks.flatMap(({ at, isOff }, index) => {
      const next = marks[index + 1];
      return isOff && next?.isOff ? `${at} ${next.at}` : [];
    });
  });
  const marks = [...new Set(spans)].flatMap((span) => span.split(' ').map((at, index) => ({ at, isOff: index === 0 })));
  if (marks.length > 0) appendMarks(forkId, marks);
}

/** Returns a test of whether a transcript's entry was written while Forge was disabled for this session. */
export function makeDisabledTest(sessionId: string): (entry: { at: string; promptId: string | null }) => boolean {
  const marks = readMarks(marksFile(sessionId));
  return ({ at, promptId }) =>
    marks.some(
      (mark, index) =>
        mark.isOff &&
        ((promptId !== null && mark.promptId === promptId) || (mark.at <= at && at < (marks[index + 1]?.at ?? '9'))),
    );
}

function appendMarks(sessionId: string, marks: Mark[]): void {
  mkdirSync(marksFolder(), { recursive: true, mode: 0o700 });
  appendFileSync(marksFile(sessionId), marks.map((mark) => `${JSON.stringify(mark)}\n`).join(''), { mode: 0o600 });
}

function readMarks(file: string): Mark[] {
  return (readIfPresent(file)?.split('\n') ?? []).flatMap((line) => {
    const mark = parseObject(line);
    const at = asText(mark?.at);
    return at ? { at, isOff: mark?.isOff === true, promptId: asText(mark?.promptId) } : [];
  });
}
