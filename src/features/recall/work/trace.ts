// Follows a branch's exchanges to the piece of work that a new session should take up.

import { takeEnd, takeStart } from '../../../lib/text/display';
import { memoise } from '../../../lib/text/memo';
import type { Exchange } from './exchanges';
import { listRoughTerms } from './rough-terms';
import {
  answersQuestion,
  findOpenQuestion,
  isAcknowledgement,
  opensWithThanks,
  readIntent,
  saysWorkIsLeft,
} from './wording';

export interface Work {
  /** The last prompt that asked for something in words of its own. */
  request: Exchange;
  /** The prompt that the report answers, if that is a later one, such as "go on". */
  followUp?: Exchange;
  /** The last exchange whose reply reported on the work. */
  report?: Exchange;
  /** The question that the report ends with, unless the user has answered it. */
  question?: string;
  isUnfinished: boolean;
  /** Every exchange that belongs to it, oldest first. */
  exchanges: Exchange[];
  /** What the user asked for since the report: other small jobs, and prompts that got no report. */
  later: Exchange[];
  /** Unfinished work that this work interrupted. */
  interrupted?: Work;
}

// Unfinished work outlasts this many other jobs in one session, and this many in all.
const MAX_ASIDES_IN_SESSION = 3;
const MAX_ASIDES = 8;
// Finished work of this many exchanges is still what the branch is about after a few small jobs.
const LONG_WORK = 4;
const COMPARED_CHARACTERS = 500;

/** `exchanges` are oldest first. */
export function traceWork(exchanges: Exchange[]): Work | undefined {
  let work: Work | undefined;
  for (const [index, exchange] of exchanges.entries()) {
    const before = exchanges[index - 1];
    work = advance(work, exchange, before?.sessionId === exchange.sessionId ? before : undefined);
  }
  return work;
}

/** `before` is the exchange before this one in its session. */
function advance(work: Work | undefined, exchange: Exchange, before: Exchange | undefined): Work | undefined {
  const intent = readIntent(exchange.prompt);
  const hasEdits = exchange.files.length > 0;
  const saysUnfinished = saysWorkIsLeft(exchange.reply ?? '');
  const isFarewell =
    intent === 'courtesy' ||
    (opensWithThanks(exchange.prompt) && exchange.reply !== undefined && !reportsOnWork(exchange));
  if (isFarewell && !hasEdits && !saysUnfinished) return work;
  if (!work) return begin(exchange);
  // Until there has been real work, the latest question stands in for it.
  if (isOnlyTalk(work)) return intent === 'go-on' ? carryOn(work, exchange) : begin(exchange);

  const askedInAside = before && !work.exchanges.includes(before) ? findOpenQuestion(before.reply ?? '') : undefined;
  if (answersQuestion(exchange.prompt, askedInAside)) return hasEdits ? addLater(work, exchange) : work;
  if (intent === 'go-on' || intent === 'courtesy' || answersQuestion(exchange.prompt, work.question))
    return carryOn(work, exchange);
  const isRelated = bearsOnWork(exchange, work);
  if (intent === 'question' && !hasEdits) return isRelated && saysUnfinished ? carryOn(work, exchange) : work;
  if (!reportsOnWork(exchange) && work.report && (work.isUnfinished || exchange.reply !== undefined))
    return isRelated ? carryOn(work, exchange) : addLater(work, exchange);
  if (isRelated) return { ...begin(exchange, work.exchanges), interrupted: work.interrupted };
  if (work.interrupted && bearsOnWork(exchange, work.interrupted))
    return { ...begin(exchange, work.interrupted.exchanges), interrupted: work.isUnfinished ? work : undefined };
  if (!saysUnfinished && outlasts(work, exchange)) return addLater(work, exchange);
  const inSameSession = work.exchanges.filter(({ sessionId }) => sessionId === exchange.sessionId);
  // Within a session, a new request after unfinished work is usually its next step.
  const isInterruption = work.isUnfinished && inSameSession.length === 0;
  return { ...begin(exchange, inSameSession), interrupted: isInterruption ? work : work.interrupted };
}

function begin(request: Exchange, earlier: Exchange[] = []): Work {
  const exchanges = [...earlier, request];
  const isUnfinished = request.reply === undefined;
  return { request, isUnfinished, exchanges, later: [], ...(reportsOnWork(request) && readReport(request)) };
}

function carryOn(work: Work, exchange: Exchange): Work {
  const exchanges = [...work.exchanges, exchange];
  if (reportsOnWork(exchange)) return { ...work, exchanges, followUp: exchange, later: [], ...readReport(exchange) };
  const isAnswer = answersQuestion(exchange.prompt, work.question);
  return { ...addLater(work, exchange), exchanges, question: isAnswer ? undefined : work.question };
}

function addLater(work: Work, exchange: Exchange): Work {
  return { ...work, later: [...work.later, exchange] };
}

function readReport(report: Exchange): Pick<Work, 'report' | 'question' | 'isUnfinished'> {
  const question = findOpenQuestion(report.reply ?? '');
  return { report, question, isUnfinished: question !== undefined || saysWorkIsLeft(report.reply ?? '') };
}

function reportsOnWork({ reply, files }: Exchange): boolean {
  return reply !== undefined && reply !== '' && (files.length > 0 || !isAcknowledgement(reply));
}

/** Whether the user has only asked questions, and nothing was edited. */
export function isOnlyTalk({ request, exchanges }: Work): boolean {
  return readIntent(request.prompt) === 'question' && exchanges.every(({ files }) => files.length === 0);
}

/** Whether the work stays in front of another job. */
function outlasts({ isUnfinished, report, exchanges, later }: Work, job: Exchange): boolean {
  const otherJobs = later.filter(reportsOnWork);
  if (!report || otherJobs.filter(({ sessionId }) => sessionId === job.sessionId).length >= MAX_ASIDES_IN_SESSION)
    return false;
  if (saysWorkIsLeft(report.reply ?? '')) return otherJobs.length < MAX_ASIDES;
  const isWeighty = isUnfinished || exchanges.length >= LONG_WORK;
  return isWeighty && report.sessionId !== job.sessionId && otherJobs.length < MAX_ASIDES_IN_SESSION;
}

/** Whether an exchange edits the work's files, or shares two of its less common words. */
function bearsOnWork(exchange: Exchange, { request, report, exchanges }: Work): boolean {
  const edited = new Set(exchange.files);
  if (edited.size > 0 && exchanges.some(({ files }) => files.some((file) => edited.has(file)))) return true;
  const known = new Set(listPromptTerms(request.prompt).concat(listReplyTerms(report?.reply ?? '')));
  const asked = listPromptTerms(exchange.prompt);
  const inPrompt = asked.filter((term) => known.has(term)).length;
  if (inPrompt >= 2 || inPrompt > asked.length / 2) return true;
  const onlyInReply = listReplyTerms(exchange.reply ?? '').filter((term) => known.has(term) && !asked.includes(term));
  return inPrompt + onlyInReply.length >= 3 - inPrompt;
}

const listPromptTerms = memoise((prompt) => listRoughTerms(takeStart(prompt, COMPARED_CHARACTERS)));
const listReplyTerms = memoise((reply) => listRoughTerms(takeEnd(reply, COMPARED_CHARACTERS)));
