// The lines that tell a session, after a compaction or when it is resumed, where it stood.
import { toOneLine } from '../../../lib/text/controls';
import { shorten } from '../../../lib/text/display';
import { readIntent } from '../work/wording';

export interface SessionState {
  request: string | undefined;
  plan: string | undefined;
  planPath: string | undefined;
  /** Newest first. */
  files: string[];
}

const MAX_FILES = 12;

/** The latest of the prompts, which are newest first. "Yes" or "continue" comes with the request that it follows. */
export function describeCurrentRequest([latest, ...earlier]: string[]): string | undefined {
  const isRequest = (prompt: string) => prompt.length >= 16 && !['go-on', 'courtesy'].includes(readIntent(prompt));
  const request = latest && !isRequest(latest) ? earlier.find(isRequest) : undefined;
  return request ? `${shorten(request, 300)}" and then "${latest}` : latest;
}

export function formatSessionLines({ request, plan, planPath, files }: SessionState): string[] {
  return [
    request && `- Last request: "${shorten(toOneLine(request), 400)}"`,
    plan && `- Approved plan: "${formatPlan(plan, 400)}"${planPath ? `, in the file "${toOneLine(planPath)}"` : ''}`,
    formatFilesLine(files),
  ].flatMap((line) => line || []);
}

export function formatPlan(plan: string, limit: number): string {
  return shorten(toOneLine(plan.replace(/^#+ (.*)/gm, '$1:')), limit);
}

export function formatFilesLine(files: string[]): string | undefined {
  if (files.length === 0) return undefined;
  const more = files.length > MAX_FILES ? ` and ${files.length - MAX_FILES} more` : '';
  return `- Files edited: ${shorten(toOneLine(files.slice(0, MAX_FILES).join(', ')), 500)}${more}.`;
}
