// Collects the facts and turns of one project that a query matches.

import type { Fact } from '../../facts/facts';
import { toShownTurn } from '../../facts/shown-turn';
import type { Filter } from '../../facts/tables/match-filter';
import {
  type Closeness,
  findFirstMentions,
  findMatchingFacts,
  findMatchingTurns,
  type Search,
} from '../../facts/tables/matches';
import { isQuestion, type Query, type Topic, toPhrase } from '../../lib/search/query';
import { cutExcerpt, makeTopicFinder } from '../../lib/search/snippet';
import { toOneLine } from '../../lib/text/controls';
import type { Database } from '../../store/database';
import type { Turn } from '../../store/turn';
import { latestTurn } from '../../store/turns';
import { nameOf, type Project } from '../../workspace/open';
import type { Hit } from './hit';
import { type Candidate, REASON_WORDS } from './ranking';
import { createTurnFilter } from './turn-text';

const SNIPPET_CHARACTERS = 200;
const TURN_CHARACTERS = 2000;
const MAX_QUESTION_CHARACTERS = 300;
// A longer question has few matches, which the usual passes all find, and each further pass over it is slow.
const MAX_SUBJECT_TOPICS = 3;
const FIRST_MENTIONS = 3;
const TURNS_WITH_REASONS = 8;

type Marks = Omit<Candidate, 'hit' | 'relevance'>;
type AddTurn = (turn: Turn, match: Closeness, relevance: number, marks?: Marks) => void;

/** One query of an index. What it finds gets its `marks`. */
type Pass = Search & { marks?: Marks };

export class CandidateFinder {
  private readonly db: Database;
  private readonly name: string;
  private readonly findTopicIn: ReturnType<typeof makeTopicFinder>;
  private readonly filterTurn: ReturnType<typeof createTurnFilter>;
  /** From the closest to the loosest, so that a row is met first at its best. */
  private readonly passes: Pass[];

  constructor(
    project: Project,
    private readonly query: Query,
    private readonly filter: Filter,
    private readonly limit: number,
  ) {
    const { topics, phrase } = query;
    this.db = project.db;
    this.name = nameOf(project);
    this.findTopicIn = makeTopicFinder(topics);
    this.filterTurn = createTurnFilter(project.db);
    const common = { ...filter, topics, acceptsHalf: query.asksAboutProject };
    this.passes = (['exact', 'related', 'partial'] as const).map((closeness) => ({ ...common, closeness }));
    if (phrase && !(query.asksWhy && topics.length > MAX_SUBJECT_TOPICS))
      this.passes.unshift({ ...common, topics: [phrase], closeness: 'exact', marks: { hasPhrase: true } });
  }

  findFacts(): Candidate[] {
    const found = new Map<string, Candidate>();
    for (const { marks, ...pass } of this.passes) {
      if (found.size >= this.limit) break;
      const matches = findMatchingFacts(this.db, pass, this.limit).filter(({ item }) => !found.has(item.id));
      const [first] = matches.map(({ item }) => item.source.at).sort();
      for (const { item: fact, relevance } of matches) {
        // A choice leads to its reason, in its own words or in the conversation around it.
        const givesReason = fact.reason !== undefined || fact.kind === 'decision' || fact.kind === 'rejection';
        const reasons = this.query.asksWhy &&
          pass.closeness !== 'related' && { givesReason, isFirstMention: fact.source.at === first };
        const hit = this.toFactHit(fact, pass.closeness);
        found.set(fact.id, { hit, relevance, hasSpelling: this.hasSpelling(fact.text), ...reasons, ...marks });
      }
    }
    return [...found.values()];
  }

  findTurns(): Candidate[] {
    const found = new Map<string, Candidate>();
    const add: AddTurn = (turn, match, relevance, marks) => {
      const known = found.get(turn.key);
      const hit = known?.hit ?? this.toTurnHit(turn, match);
      if (!hit) return;
      const first = known ?? {
        hit,
        relevance,
        hasSpelling: this.hasSpelling(hit.text),
        question: this.readQuestion(turn),
      };
      found.set(turn.key, { ...first, ...marks, ...(marks?.isFirstMention && { relevance }) });
    };
    for (const { marks, ...pass } of this.passes) {
      if (found.size >= this.limit) break;
      for (const { item, relevance } of findMatchingTurns(this.db, pass)) {
        add(item, pass.closeness, relevance, marks);
        if (found.size >= this.limit) break;
      }
    }
    const { topics, asksWhy } = this.query;
    const names = topics.filter(({ isName }) => isName);
    if (asksWhy && topics.length <= MAX_SUBJECT_TOPICS) this.addExplanations(topics, 'exact', add);
    if (asksWhy && names.length > 0 && names.length < topics.length && names.length <= MAX_SUBJECT_TOPICS)
      this.addExplanations(names, 'partial', add);
    return [...found.values()];
  }

  toFactHit(fact: Fact, match: Closeness): Hit {
    const text = toOneLine(fact.text);
    const snippet =
      text.length > SNIPPET_CHARACTERS ? cutExcerpt(text, this.findTopicIn(text) ?? 0, SNIPPET_CHARACTERS) : text;
    return { type: 'fact', ...fact, snippet, at: fact.source.at, project: this.name, match };
  }

  /** Undefined if the turn matched only in the words of a forgotten fact. */
  private toTurnHit(turn: Turn, match: Closeness): Hit | undefined {
    const { text, isCut, outdated } = this.filterTurn(turn);
    const line = toOneLine(text);
    const position = this.findTopicIn(line);
    if (isCut && position === undefined) return undefined;
    return {
      ...toShownTurn(turn),
      text: text.length > TURN_CHARACTERS ? cutExcerpt(line, position ?? 0, TURN_CHARACTERS) : text,
      outdated,
      snippet: cutExcerpt(line, position ?? 0, SNIPPET_CHARACTERS),
      project: this.name,
      match,
    };
  }

  /** The talk that led to a choice is often old and long, and BM25 prefers the short mentions that came after it. */
  private addExplanations(subject: Topic[], match: Closeness, add: AddTurn): void {
    const { db, filter } = this;
    const topics = [...subject, REASON_WORDS];
    let left = TURNS_WITH_REASONS;
    for (const { item, relevance } of findMatchingTurns(db, { topics, closeness: 'exact', ...filter })) {
      add(item, match, relevance, { givesReason: true });
      if (--left === 0) break;
    }
    for (const [place, turn] of findFirstMentions(db, subject, filter, FIRST_MENTIONS).entries())
      add(turn, match, 1 - place / FIRST_MENTIONS, { isFirstMention: true });
    for (const [place, turn] of findFirstMentions(db, topics, filter, FIRST_MENTIONS).entries())
      add(turn, match, 1 - place / FIRST_MENTIONS, { givesReason: true, isFirstMention: true });
  }

  private readQuestion({ kind, text, sessionId, at }: Turn): Candidate['question'] {
    if (kind !== 'prompt' || text.length > MAX_QUESTION_CHARACTERS || !isQuestion(text)) return undefined;
    return (latestTurn(this.db, sessionId, ['reply'])?.at ?? '') > at ? 'answered' : 'unanswered';
  }

  private hasSpelling(text: string): boolean {
    const words = ` ${toPhrase(text)} `;
    return this.query.topics.every(({ phrases: [typed] }) => words.includes(` ${typed} `));
  }
}
