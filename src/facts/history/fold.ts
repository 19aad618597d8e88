import { pickScope } from '../compare/scope';
import { MERGE_CHANGE, type MemoryEvent, OBSERVATIONS } from '../events';
import type { Fact, Tension } from '../facts';

/** Applies one subject's events in order. Undefined if none of them adds a fact. */
export function foldFact(events: MemoryEvent[]): Fact | undefined {
  let fact: Fact | undefined;
  for (const event of events) {
    const { subject: id, at } = event;
    if (fact && OBSERVATIONS.includes(event.type)) fact = applyObservation(fact, event);
    else if (fact) fact = { ...applyEvent(fact, event), updatedAt: [at, fact.updatedAt].sort()[1] ?? at };
    else if (event.type === 'added') {
      fact = { id, ...event.statement, status: 'active', source: event.source, mentions: 1, updatedAt: at };
    }
  }
  if (!fact) return undefined;
  // An edit widens a fact by giving it an empty scope.
  const { appliesTo, personal, ...rest } = fact;
  return { ...rest, ...pickScope({ appliesTo, personal }) };
}

export function foldTension(events: MemoryEvent[]): Tension | undefined {
  let tension: Tension | undefined;
  for (const event of events) {
    if (event.type === 'raised') {
      tension = { id: event.subject, facts: event.facts, severity: event.severity, status: 'active', at: event.at };
    } else if (tension && (event.type === 'acknowledged' || event.type === 'resolved')) tension.status = event.type;
  }
  return tension;
}

function applyObservation(fact: Fact, event: MemoryEvent): Fact {
  if (event.type === 'ran') return { ...fact, failing: event.succeeded ? undefined : true };
  if (event.type !== 'branch-renamed') return fact;
  return {
    ...fact,
    ...(fact.branch === event.from && { branch: event.to }),
    ...(fact.appliesTo?.branch === event.from && { appliesTo: { ...fact.appliesTo, branch: event.to } }),
  };
}

function applyEvent(fact: Fact, event: MemoryEvent): Fact {
  if (event.type === 'repeated' && event.elsewhere && (fact.status === 'forgotten' || fact.state)) {
    // What was forgotten or finished in one store, and said afterwards in another, is not lost.
    const isOver = fact.status === 'forgotten' || fact.status === 'resolved';
    if (isOver) return applyEvent({ ...fact, status: 'active', ...(fact.state && { state: 'pending' }) }, event);
  }
  if (event.type === 'restored' && event.byUser) {
    const isFinished = fact.state === 'done' || fact.state === 'dropped';
    return { ...fact, status: 'active', supersededBy: undefined, ...(isFinished && { state: 'pending' }) };
  }
  if (fact.status === 'forgotten') return fact;
  switch (event.type) {
    case 'repeated':
      return { ...fact, ...event.amendment, mentions: fact.mentions + 1 };
    case 'edited':
      return {
        ...resetFields(fact, event.resets),
        ...Object.fromEntries((event.clears ?? []).map((name) => [name, undefined])),
        ...event.amendment,
        confidence: 1,
        ...(event.amendment.text && { edited: true }),
      };
    case 'reworded':
      return { ...resetFields(fact, event.amendment.kind ? 'kind' : 'wording'), ...event.amendment };
    case 'approved':
      // Another store may have approved it without knowing of the lock.
      return { ...fact, commitment: fact.commitment === 'locked' ? 'locked' : 'decided', confidence: 1 };
    case 'locked':
      return { ...fact, commitment: 'locked', confidence: 1 };
    case 'confirmed':
      return { ...fact, confidence: 1 };
    case 'kept': {
      // An import keeps a fact for its lock, which may have been undone since.
      if (event.change.startsWith(MERGE_CHANGE) && fact.commitment !== 'locked') return fact;
      // If two stores settled one tension in opposite ways, the later event wins.
      const hadLost = event.over !== undefined && fact.supersededBy === event.over;
      return { ...fact, ...event.amendment, ...(hadLost && { status: 'active', supersededBy: undefined }) };
    }
    case 'restored':
      return { ...fact, status: 'active', supersededBy: undefined };
    case 'forgotten':
      return { ...fact, status: 'forgotten' };
    case 'superseded':
      return { ...fact, status: 'superseded', supersededBy: event.by };
    case 'settled':
      return { ...fact, status: 'resolved', supersededBy: event.by };
    case 'moved':
      return { ...fact, state: event.state, status: ['done', 'dropped'].includes(event.state) ? 'resolved' : 'active' };
    case 'shared': {
      const { removed, ...rest } = fact;
      const source = event.author ? { ...fact.source, author: event.author } : fact.source;
      return { ...rest, source, sharedIn: event.file, status: removed ? 'active' : fact.status };
    }
    case 'removed':
      return { ...fact, status: 'resolved', removed: true };
    default:
      return fact;
  }
}

/** Removes the fields that belonged to the fact's old wording, or to its old kind. */
function resetFields(fact: Fact, resets: 'wording' | 'kind' | undefined): Fact {
  const { id, kind, text, quote, confidence, origin, status, source, mentions, updatedAt, edited, sharedIn } = fact;
  const kept = { id, kind, text, quote, confidence, origin, status, source, mentions, updatedAt, edited, sharedIn };
  if (resets === 'kind') return { ...kept, ...pickScope(fact), overrides: fact.overrides };
  return resets ? { ...fact, reason: undefined, alternatives: undefined, options: undefined } : fact;
}
