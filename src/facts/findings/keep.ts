// A `learned` note: the agent's own finding, which rests on a command that succeeded and not on the user's words.
import { shorten } from '../../lib/text/display';
import { fingerprint } from '../../lib/text/hash';
import { splitSteps } from '../../lib/text/shell';
import { extractTerms, measureCoverage } from '../../lib/text/terms';
import type { Database } from '../../store/database';
import { hostSessionId } from '../../store/turn';
import { latestTurn } from '../../store/turns';
import { compareScopes, coversScope, pickScope } from '../compare/scope';
import type { Draft } from '../events';
import { normalisePath } from '../extract/limits';
import { type Fact, isFinding, type Scope, type Source, type Statement } from '../facts';
import { createIdMaker } from '../ids';
import { MAX_NOTE_CHARACTERS, type NoteOutcome } from '../notes/check';
import { findUnsupportedLiteral } from '../notes/literals';
import type { Note } from '../notes/parse';
import { appendEvents } from '../tables/events';
import { factById } from '../tables/facts';
import { findFindingsOn, readCommandRuns } from '../tables/findings';
import { identifyTurn, isIncidental, MAX_COMMAND_WORDS } from './commands';

export interface Reply {
  sessionId: string;
  promptId: string | null;
  at: string;
  branch: string | null;
}

const NO_COMMAND = 'it names no command that ran and succeeded in that turn';
const OWN_MACHINE = '127.0.0.1 0.0.0.0';
const RELATIVE_PATH = /^(?![/\\])[^\s[\]]{1,120}$/;
// Of two findings on one command, the newer replaces the older if it has this share of the older's other words.
const SAME_SUBJECT = 0.5;

/** Call inside a write. */
export function keepFinding(db: Database, note: Note, reply: Reply): NoteOutcome {
  const { sessionId, promptId, at, branch } = reply;
  const { text } = note;
  const refuse = (refusal: string) => ({ refusal, drafts: [] });
  if (text.length > MAX_NOTE_CHARACTERS) return refuse(`it is longer than ${MAX_NOTE_CHARACTERS} characters`);
  const named = listNamedCommands(db, text, reply);
  const [command] = named.filter(({ succeeded }) => succeeded).map((run) => run.command);
  if (!command) return refuse(NO_COMMAND);
  const prompt = latestTurn(db, sessionId, ['prompt'], at)?.text ?? '';
  const evidence = [...named.map((run) => run.command), prompt, OWN_MACHINE].join('\n');
  // A finding often quotes an error message in backticks, which does not make that a command.
  const literal = findUnsupportedLiteral(text.replace(/[`"']/g, ''), evidence);
  if (literal) return refuse(`no command of that turn had "${shorten(literal, 60)}"`);

  const scope = readFindingScope(note, branch);
  const onCommand = findFindingsOn(db, command);
  const same = onCommand.find((fact) => fact.text === text && coversScope(fact, scope));
  if (same) return { factId: same.id, drafts: [] };
  const change = fingerprint(`learned ${sessionId} ${promptId ?? at} ${text}`);
  const id = createIdMaker(db, change)();
  const target = note.replaces ? factById(db, note.replaces) : undefined;
  // One that the note names may have been too wide, so it is enough that the two meet.
  const reaches = (fact: Fact) =>
    fact.id === target?.id ? compareScopes(scope, fact) !== 'apart' : coversScope(scope, fact);
  const mayReplace = (fact: Fact) => isFinding(fact) && !fact.edited && fact.status === 'active' && reaches(fact);
  const replaced = [...onCommand.filter((fact) => fact.id !== target?.id && restates(text, fact)), target ?? []].flat();
  const statement: Statement = { kind: 'lesson', text, quote: command, confidence: 1, origin: 'learned', ...scope };
  const source: Source = { sessionId: hostSessionId(sessionId), promptId, speaker: 'agent', at };
  const drafts: Draft[] = [
    { type: 'added', subject: id, statement, source },
    ...replaced.filter(mayReplace).map((fact): Draft => ({ type: 'superseded', subject: fact.id, by: id })),
  ];
  appendEvents(db, change, at, drafts);
  const isOutOfReach = target?.status === 'active' && !mayReplace(target);
  return {
    factId: id,
    drafts,
    ...(isOutOfReach && { refusal: 'a finding replaces only other findings for the same place' }),
  };
}

/** A path that does not start from the repository's root, or is a sentence, is no limit. */
function readFindingScope({ scope = {} }: Note, branch: string | null): Scope {
  const { path = '', thisBranch } = scope;
  const appliesTo = {
    path: RELATIVE_PATH.test(path) ? normalisePath(path) : undefined,
    branch: (thisBranch && branch) || undefined,
  };
  return pickScope({ appliesTo });
}

/** The commands of this turn that the note names, longest first. One of a single word must stand in backticks. */
function listNamedCommands(db: Database, text: string, reply: Reply): { command: string; succeeded: boolean }[] {
  const inBackticks = [...text.matchAll(/`([^`]+)`/g)].flatMap(([, code = '']) => splitSteps(code));
  const words = text
    .replace(/`[^`]*`/g, ' ` ')
    .replace(/["']/g, '')
    .split(' ');
  const phrases = words.flatMap((_, start) =>
    words.slice(start + 1, start + MAX_COMMAND_WORDS).map((_, length) =>
      words
        .slice(start, start + length + 2)
        .join(' ')
        .replace(/^\(|[.,;:!)。]+$/g, ''),
    ),
  );
  const candidates = [...inBackticks.map((step) => step.words.slice(0, MAX_COMMAND_WORDS).join(' ')), ...phrases];
  const runs = readCommandRuns(db, reply.sessionId, identifyTurn(db, reply));
  return candidates
    .flatMap((command) => {
      const succeeded = runs.get(fingerprint(command));
      return succeeded === undefined || isIncidental(command) ? [] : { command, succeeded };
    })
    .sort((a, b) => b.command.length - a.command.length);
}

function restates(text: string, older: Fact): boolean {
  const subject = extractTerms(older.text.replace(/`[^`]*`/g, '').replace(older.quote, ''));
  return measureCoverage(subject, extractTerms(text.replace(/`[^`]*`/g, ''))) >= SAME_SUBJECT;
}
