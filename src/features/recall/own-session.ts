import { scriptedExchanges } from '../../facts/tables/authorship';
import { factsChangedSince } from '../../facts/tables/facts';
import { quoteTurns } from '../../facts/turns/exchanges';
import type { Database } from '../../store/database';
import { listEdits, listLineage, planFileOf } from '../../store/sessions';
import type { Session, Turn } from '../../store/turn';
import { latestPrompts, latestTurn } from '../../store/turns';
import { cutOutdatedSentences } from './brief/outdated';
import { describeCurrentRequest, type SessionState } from './brief/session';
import { describeHandedTask } from './work/exchanges';
import { readIntent } from './work/wording';

export const RECENT_CHANGES = 60;
const RECENT_PROMPTS = 6;

/** Where a session stands. A fork also has what its parent had done by then. */
export function readSessionState(db: Database, session: Session): SessionState {
  const lineage = listLineage(db, session);
  const readFromLineage = (read: (id: string) => Turn[]) =>
    lineage.flatMap(({ id, until }) => read(id).filter(({ at }) => at <= until));
  const prompts = readFromLineage((id) => latestPrompts(db, id, id === session.id ? RECENT_PROMPTS : 50));
  const [plan] = readFromLineage((id) => [latestTurn(db, id, ['plan'])].filter((turn) => turn !== undefined));
  const quoted = quoteTurns(db, prompts.slice(0, RECENT_PROMPTS)).flatMap((turn) => turn?.text ?? []);
  const handed = readFromLineage((id) => [latestTurn(db, id, ['handoff']) ?? []].flat()).flatMap(
    (turn) => describeHandedTask(db, turn) ?? [],
  );
  return {
    request: describeCurrentRequest([...quoted, ...handed]) ?? readScriptsRequest(db, session),
    plan: plan && cutOutdatedSentences(plan.text, factsChangedSince(db, plan.at, '', RECENT_CHANGES)),
    planPath: plan && planFileOf(db, plan.sessionId ?? ''),
    files: [...new Set(lineage.flatMap(({ id }) => listEdits(db, id).map(({ path }) => path)))],
  };
}

/** A script's prompt counts for nothing elsewhere, but its own run must not lose it in a compaction. */
function readScriptsRequest(db: Database, { id }: Session): string | undefined {
  return scriptedExchanges(db, id).findLast(({ kind }) => kind === 'prompt')?.text;
}

/** Whether the user has asked for nothing in this session but to go on. */
export function hasOnlyGoneOn(db: Database, { id }: Session): boolean {
  const intents = latestPrompts(db, id, RECENT_PROMPTS).map(({ text }) => readIntent(text));
  return intents.includes('go-on') && intents.length < RECENT_PROMPTS && !intents.includes('request');
}
