// The text that an agent is sent.
import type { Fact } from '../../facts/facts';
import { factsChangedSince } from '../../facts/tables/facts';
import { MESSAGE_TAG } from '../../hosts/authorship';
import { Refusal } from '../../lib/errors';
import { stripControls, toOneLine } from '../../lib/text/controls';
import { shorten, takeEnd } from '../../lib/text/display';
import { extractTerms, measureCoverage } from '../../lib/text/terms';
import type { Project } from '../../workspace/open';
import { cutOutdatedSentences } from '../recall/brief/outdated';
import { RECENT_CHANGES } from '../recall/own-session';
import { type Exchange, readExchanges } from '../recall/work/exchanges';
import { traceWork } from '../recall/work/trace';
import type { Handoff } from './records';

const MAX_MESSAGE_CHARACTERS = 16_000;
const EXCHANGES = 30;
const REPORT_CHARACTERS = 1200;
const REQUEST_CHARACTERS = 300;
const LISTED_FILES = 8;
const MENTION = /(?<![A-Za-z\d\\])@/g;

export function validateMessage(text: string): void {
  if (text.length > MAX_MESSAGE_CHARACTERS)
    throw new Refusal(
      `a message holds at most ${MAX_MESSAGE_CHARACTERS} characters, and this has ${text.length}`,
      'Put the rest in a file, and name that.',
    );
  if (!removeKeys(text).trim()) throw new Refusal('the message has no text', 'Give some, in quotation marks.');
}

/**
 * The tags mark the prompt as a machine's, and keep a client from reading its start as a command or its end as a
 * completion. An `@` is escaped, since a client would attach the file that it names without asking.
 */
export function wrapMessage(id: string, text: string, mention = MENTION): string {
  const body = removeKeys(text)
    .trim()
    .replace(new RegExp(`<(?=/?(?:${MESSAGE_TAG}|pasted_content))`, 'gi'), '‹')
    .replace(mention, '\\@');
  return `<${MESSAGE_TAG} id=${id}>\n${body}\n</${MESSAGE_TAG}>`;
}

function removeKeys(text: string): string {
  return stripControls(text)
    .replace(/\r\n?|[\v\f\x85\u2028\u2029]/g, '\n')
    .replaceAll('\t', '    ');
}

export function composeInitialMessage(project: Project, handoff: Handoff, task: Fact): string {
  const { branch } = handoff;
  const details = [task.reason && `Reason: ${task.reason}`, task.due && `Due: ${task.due}`];
  return [
    'The user has handed you this task through Forge. Please carry it out.',
    `Task ${task.id}: ${task.text}`,
    ...details.filter(Boolean),
    `You are in a git worktree of your own, on the branch ${branch}. Changes that are uncommitted in other checkouts are not here. The rules in Forge's brief hold here too.`,
    ...describeWork(project, handoff, task),
    `When you stop, say what is finished and what is left. Only if all of it is finished, add a line in the form "Noted (done, replaces ${task.id}): what you did".`,
  ].join('\n');
}

/** The latest work on the agent's branch. Failing that, the latest on the branch that it starts from that bears on the task. */
function describeWork({ db }: Project, { branch, base }: Handoff, task: Fact): string[] {
  const read = (source: string) => readExchanges(db, { branch: source, readersBranch: branch }, EXCHANGES, () => true);
  const terms = extractTerms(task.text);
  const bearsOnTask = ({ prompt, reply = '' }: Exchange) =>
    measureCoverage(terms, extractTerms(`${prompt} ${reply}`)) >= 0.5;
  const own = traceWork(read(branch));
  const earlier = own ? [] : read(base);
  const latest = own ?? traceWork(earlier);
  const related = latest?.exchanges.some(bearsOnTask) ? undefined : earlier.findLast(bearsOnTask);
  const [request, report] = related ? [related, related] : [latest?.request, latest?.report];
  if (!request) return ['Where the work stands: Forge has no report on it yet.'];
  const caveat = own || related || latest?.exchanges.some(bearsOnTask) ? '' : ', and it may be about other work';
  const reply =
    report?.reply && cutOutdatedSentences(report.reply, factsChangedSince(db, report.at, '', RECENT_CHANGES));
  const files = new Set((related ? [related] : (latest?.exchanges ?? [])).toReversed().flatMap((done) => done.files));
  return [
    `Where the work stands on ${own ? branch : base} (this is history, not a request${caveat}):`,
    `- Last request: "${shorten(toOneLine(request.prompt), REQUEST_CHARACTERS)}"`,
    reply && `- The agent's last report: "${takeEnd(toOneLine(reply), REPORT_CHARACTERS)}"`,
    files.size > 0 && `- Files edited: ${[...files].slice(0, LISTED_FILES).join(', ')}`,
  ].flatMap((line) => line || []);
}
