// Tells the user what their words did to the memory, where the conversation does not show it.
import type { MemoryEvent, WithdrawalCause } from '../../facts/events';
import { speaksOfAllProjects } from '../../facts/extract/personal';
import type { Fact } from '../../facts/facts';
import { formatScopeSuffix } from '../../facts/format';
import { eventsOfTurn, isTakenBack } from '../../facts/tables/events';
import { factById } from '../../facts/tables/facts';
import { takeUntoldEvents } from '../../facts/tables/session-changes';
import { toOneLine } from '../../lib/text/controls';
import { DAY_MS, shorten } from '../../lib/text/display';
import type { Database } from '../../store/database';

const MAX_LINES = 3;
const FACT_CHARACTERS = 60;
/** A turn that is read again takes nothing back. */
const WITHDRAWAL_REASONS: Partial<Record<WithdrawalCause, string>> = {
  machine: 'a program sent that prompt',
  blocked: 'that prompt was blocked',
  rewound: 'you rewound past that prompt',
  cancelled: 'you cancelled that prompt',
};

/** How the user calls Forge from this client: `/forge`, or `forge` in a terminal. Asked only if there is news. */
export type NameProgram = () => string;

/** One line for each change that the user has not heard of. Call inside a write. */
export function takeChangeNotice(db: Database, sessionId: string, nameProgram: NameProgram): string | undefined {
  const since = new Date(Date.now() - 7 * DAY_MS).toISOString();
  const events = takeUntoldEvents(db, sessionId, since).filter(({ change, turn }) => !isTakenBack(db, turn ?? change));
  if (events.length === 0) return undefined;
  const program = nameProgram();
  const news = events.filter((event) => !isShownByNote(event));
  const lines = [...new Set(news.flatMap((event) => describeEvent(db, event, news, program) ?? []))];
  lines.push(...events.flatMap((event) => offerGlobal(db, event) ?? []));
  const more = lines.length - MAX_LINES;
  const rest = more > 0 ? [`Forge made ${more} more; \`${program} list --all\` shows every fact.`] : [];
  return [...lines.slice(0, MAX_LINES), ...rest].join('\n');
}

/** Only the user's own command writes outside the project, so a fact that they meant for all gets that command. */
function offerGlobal(db: Database, event: MemoryEvent): string | undefined {
  const fact = event.type === 'added' ? factById(db, event.subject) : undefined;
  if (fact?.status !== 'active' || !fact.personal || fact.kind === 'task' || !speaksOfAllProjects(fact.quote))
    return undefined;
  return `Forge keeps ${quote(fact)} for this project only. For all your projects, run: forge edit ${fact.id} --global`;
}

/** The user reads a note in the agent's reply. Nobody reads the summariser's, which cite a turn, or a model's. */
function isShownByNote(event: MemoryEvent): boolean {
  if (event.model || event.turn) return false;
  if (event.type === 'added') return event.statement.origin === 'note' || event.source.speaker === 'agent';
  return event.type === 'reworded' || (event.type === 'moved' && !event.quote);
}

/** Undefined if the event changes nothing, has been overtaken, or is part of another of these events' line. */
function describeEvent(db: Database, event: MemoryEvent, news: MemoryEvent[], program: string): string | undefined {
  if (event.type === 'withdrawn') return describeWithdrawal(db, event.subject, event.cause);
  if (event.type === 'raised') {
    const [older, newer] = event.facts.map((id) => factById(db, id));
    if (older?.status !== 'active' || newer?.status !== 'active') return undefined;
    return `Forge: ${quote(newer)} conflicts with ${quote(older)}. Both stand until you \`${program} forget\` one.`;
  }
  const fact = factById(db, event.subject);
  if (!fact) return undefined;
  const isActive = fact.status === 'active';
  const isJustAdded = (id: string | undefined) => news.some(({ type, subject }) => type === 'added' && subject === id);
  const undoWith = (verb: string) => `To undo: ${program} ${verb} ${fact.id}`;
  switch (event.type) {
    case 'added': {
      const replaced = news
        .flatMap((other) => ('by' in other && other.by === event.subject && factById(db, other.subject)) || [])
        .map(quote);
      const instead = replaced.length > 0 ? ` in place of ${replaced.join(' and ')}` : '';
      return isActive
        ? `Forge kept ${quote(fact)}${formatScopeSuffix(fact)}${instead}. ${undoWith('forget')}`
        : undefined;
    }
    case 'superseded':
    case 'settled':
    case 'forgotten': {
      const successor = event.type === 'forgotten' ? undefined : event.by;
      if (isActive || isJustAdded(successor)) return undefined;
      return `Forge dropped ${quote(fact)}${successor ? ` for ${successor}` : ''}. ${undoWith('restore')}`;
    }
    case 'moved':
      return isActive ? undefined : `Forge marked ${quote(fact)} as ${event.state}. ${undoWith('restore')}`;
    case 'restored':
      return isActive ? `Forge brought back ${quote(fact)}. ${undoWith('forget')}` : undefined;
    case 'repeated':
    case 'reworded':
      if (!isActive || !event.amendment?.text || isJustAdded(fact.id)) return undefined;
      return `Forge reworded a fact as ${quote(fact)}. To see what it said: ${program} why ${fact.id}`;
    default:
      return undefined;
  }
}

function describeWithdrawal(db: Database, change: string, cause: WithdrawalCause | undefined): string | undefined {
  const reason = cause && WITHDRAWAL_REASONS[cause];
  const [first] = eventsOfTurn(db, change).flatMap((event) => {
    const fact = factById(db, event.subject);
    // A fact that the user has stated again since is still there.
    if (event.type === 'added') return fact ? [] : quote({ id: event.subject, text: event.statement.text });
    return fact && event.type !== 'repeated' ? `its change to ${quote(fact)}` : [];
  });
  return reason && first && `Forge took back ${first}, because ${reason}.`;
}

function quote({ id, text }: Pick<Fact, 'id' | 'text'>): string {
  return `"${shorten(toOneLine(text), FACT_CHARACTERS)}" [${id}]`;
}
