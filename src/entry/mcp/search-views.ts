// What a model is shown of a search's hits, and of a fact or turn that it opens.

import type { Hit } from '../../features/search/hit';
import type { Opened, OpenedTurn } from '../../features/search/show';
import { toFactView } from './views';

const MAX_REPLACED_FACTS = 5;

export function toHitView(hit: Hit) {
  const { id, type, kind, snippet, match, at, project } = hit;
  if (hit.type === 'turn')
    return { id, type, kind, snippet, match, at, project, speaker: hit.speaker, outdated: hit.outdated || undefined };
  const { text: _, ...fields } = toFactView(hit);
  const reason = hit.reason && snippet.includes(hit.reason) ? undefined : fields.reason;
  return { ...fields, type, snippet, match, project, reason, supersededBy: hit.supersededBy };
}

export function toOpenedView(opened: Opened) {
  const neighbours = { before: opened.before.map(toTurnView), after: opened.after.map(toTurnView) };
  if (opened.type === 'turn') {
    const { type, turn, facts, nextOffset } = opened;
    return { type, ...toTurnView(turn), nextOffset, facts: facts.map(toFactView), ...neighbours };
  }
  const { fact, replaces, replacedBy, proposal } = opened.explanation;
  return {
    type: opened.type,
    ...toFactView(fact),
    notice: fact.status === 'active' ? undefined : `This fact is ${fact.status}. It no longer holds.`,
    text: fact.text,
    quote: fact.quote,
    replaces: replaces.slice(-MAX_REPLACED_FACTS).map(toFactView),
    replacedBy: replacedBy && toFactView(replacedBy),
    proposal,
    turn: opened.turn && toTurnView(opened.turn),
    ...neighbours,
  };
}

function toTurnView({ type: _, sessionId: _session, promptId: _prompt, outdated, ...turn }: OpenedTurn) {
  return { ...turn, outdated: outdated || undefined };
}
