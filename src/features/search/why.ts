// Where a fact came from: the user's words, the agent's proposal that they answered, and the fact's history.

import { describeEventType, type MemoryEvent, quoteOf } from '../../facts/events';
import type { Fact } from '../../facts/facts';
import { buildEvidence } from '../../facts/notes/evidence';
import { removeNotes } from '../../facts/notes/parse';
import { formatFactRow, PLAIN } from '../../facts/rows';
import { findListPickedFrom } from '../../facts/turns/exchanges';
import { isShortAnswer } from '../../facts/turns/quoting';
import { stripControls, toOneLine } from '../../lib/text/controls';
import { formatDay, formatLocalTime, shorten } from '../../lib/text/display';
import { extractTerms, findCommonTerms } from '../../lib/text/terms';
import type { Database } from '../../store/database';
import { findSearchableTurn } from '../../store/found-turns';
import { speakerOf, type Turn, turnId } from '../../store/turn';
import { userTurnBefore } from '../../store/turns';
import type { Project } from '../../workspace/open';
import { listTurnsBeside } from '../browse/queries';
import { type Provenance, readProvenance } from '../browse/read';
import { excerptAbout } from './excerpts';
import { createTurnFilter } from './turn-text';

const PROPOSAL_CHARACTERS = 2000;
const TURNS_TO_LOOK_BACK = 7;
const MAX_HISTORY_ROWS = 20;
const LABEL_WIDTH = 14;

export interface Explanation extends Provenance {
  /** The turn that holds the fact's quote. A fact from a command or a shared file has none. */
  turn: Turn | undefined;
  /** The agent's message that the user's words answered, and the id of its turn. */
  proposal: { id: string; text: string } | undefined;
}

export function explainFact(project: Project, id: string): Explanation {
  const { db } = project;
  const found = readProvenance(project, id);
  const [added] = found.history;
  const turn = added && findSearchableTurn(db, 'key', added.turn ?? added.change);
  return { ...found, turn, proposal: turn && findProposal(db, turn, found.fact) };
}

function findProposal(db: Database, turn: Turn, fact: Fact): Explanation['proposal'] {
  const earlier = listTurnsBeside(db, turn, 'before', TURNS_TO_LOOK_BACK).reverse();
  if (!earlier[0] || speakerOf(earlier[0].kind) !== 'agent' || speakerOf(turn.kind) !== 'user') return undefined;
  // The user who asks about a forgotten fact by its id wants its words too.
  const filterTurn = fact.status === 'forgotten' ? (whole: Turn) => whole : createTurnFilter(db);
  const [terms, said] = [extractTerms(fact.text), extractTerms(turn.text)];
  const messages = earlier
    .filter(({ kind }) => speakerOf(kind) === 'agent')
    .map((message) => {
      const text = removeNotes(filterTurn(message).text).trim();
      const shared = findCommonTerms(terms, extractTerms(text));
      return { id: turnId(message.key), text, shared, borrowed: shared.filter((term) => !said.includes(term)).length };
    });
  const [last] = messages;
  const { stance } = buildEvidence(turn, last?.text);
  // After a "yes" the fact has words that only the proposal had. The user may have asked about it in between.
  const most = Math.max(...messages.map(({ borrowed }) => borrowed));
  const lender = messages.find(({ borrowed }) => borrowed > most / 2);
  const isPick = stance === 'accepts' || isShortAnswer(toOneLine(fact.quote));
  const isAnswer = stance === 'accepts' || (stance !== undefined && (last?.shared.length ?? 0) > 0);
  const list = findListPickedFrom(db, turn, userTurnBefore(db, turn));
  const picked = list && messages.find(({ id }) => id === turnId(list.key));
  const proposal = picked || (isPick && lender) || (isAnswer && last);
  return proposal
    ? { id: proposal.id, text: excerptAbout(proposal.text, fact.text, PROPOSAL_CHARACTERS, 'end') }
    : undefined;
}

/** The fields of `forge list --json`, and the fact's origin. */
export function toExplanationJson({ fact, replaces, history, turn, proposal }: Explanation) {
  return { ...fact, supersedes: replaces.map(({ id }) => id), turnId: turn && turnId(turn.key), proposal, history };
}

export function formatExplanation(explanation: Explanation, styles = PLAIN): string[] {
  const { fact, history, replaces, replacedBy, turn, proposal } = explanation;
  const { speaker, at, sessionId, author } = fact.source;
  const where = sessionId ? `in session ${toOneLine(sessionId)}` : 'in a terminal or through MCP';
  const by = author ? `${toOneLine(author)}, ${formatDay(at)}` : `the ${speaker}, ${formatLocalTime(at)}, ${where}`;
  const lines = [formatFactRow(fact, styles)];
  const addField = (name: string, ...values: string[]) => {
    for (const [index, value] of values.entries())
      lines.push(`  ${styles.dim((index === 0 ? name : '').padEnd(LABEL_WIDTH))}${value}`);
  };
  addField('Quote', `"${toOneLine(fact.quote)}"`);
  addField('Said', `by ${by}${turn ? `, turn ${styles.cyan(turnId(turn.key))}` : ''}`);
  if (proposal) addField('In answer to', `the agent, turn ${styles.cyan(proposal.id)}:`, ...quoteLines(proposal.text));
  if (fact.sharedIn) addField(fact.removed ? 'Was shared in' : 'Shared in', toOneLine(fact.sharedIn));
  for (const old of replaces)
    addField(old.status === 'resolved' ? 'Settles' : 'Supersedes', formatFactRow(old, styles));
  if (replacedBy)
    addField(fact.status === 'resolved' ? 'Settled by' : 'Superseded by', formatFactRow(replacedBy, styles));
  const rows = history.map((event) => `${formatLocalTime(event.at)}  ${describeEvent(event)}`);
  if (rows.length > MAX_HISTORY_ROWS + 1) rows.splice(1, rows.length - MAX_HISTORY_ROWS, '… (--json has them all)');
  addField('History', ...rows);
  return lines;
}

/** Marks every line as quoted, so that none can pass for Forge's own. */
export function quoteLines(text: string): string[] {
  const lines = stripControls(text).split(/\r\n|[\n\r\v\f\x85\u2028\u2029]/);
  return lines.map((line) => `> ${line}`.trimEnd());
}

function describeEvent(event: MemoryEvent): string {
  const words = event.type === 'edited' || event.type === 'reworded' ? event.amendment.text : quoteOf(event);
  const what = describeEventType(event) + (event.model ? ` (${toOneLine(event.model)})` : '');
  return `${what}${'by' in event && event.by ? ` by ${event.by}` : ''}${words ? `: "${shorten(toOneLine(words), 160)}"` : ''}`;
}
