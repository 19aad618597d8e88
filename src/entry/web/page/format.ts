import type { Kind } from '../../../facts/facts';

export const KIND_LABELS: Record<Kind, [one: string, many: string]> = {
  goal: ['Goal', 'Goals'],
  constraint: ['Rule', 'Rules'],
  rejection: ['Ruled out', 'Ruled out'],
  lesson: ['Lesson', 'Lessons'],
  decision: ['Decision', 'Decisions'],
  task: ['Task', 'Tasks'],
  exploration: ['Open question', 'Questions'],
};

export const AUDIENCE_LABELS = { team: 'The team', personal: 'Only me', global: 'Me, in all projects' };

export function formatNumber(count: number): string {
  return count.toLocaleString('en');
}

export function formatAmount(count: number, noun: string): string {
  return `${formatNumber(count)} ${noun}${count === 1 ? '' : 's'}`;
}

export function formatDuration(from: string, to: string): string {
  const minutes = Math.max(1, Math.round((Date.parse(to) - Date.parse(from)) / 60_000));
  if (minutes < 90) return `${minutes} min`;
  return minutes < 36 * 60 ? `${Math.round(minutes / 60)} hours` : `${Math.round(minutes / (24 * 60))} days`;
}

const DAY = new Intl.DateTimeFormat('en-GB', { day: 'numeric', month: 'short', year: 'numeric' });
const CLOCK = new Intl.DateTimeFormat('en-GB', { timeStyle: 'short' });

/** In the reader's time zone. */
export function formatTime(isoTime: string, parts: 'day' | 'clock' | 'both'): string {
  const time = new Date(isoTime);
  if (Number.isNaN(time.getTime())) return isoTime;
  return [parts !== 'clock' && DAY.format(time), parts !== 'day' && CLOCK.format(time)].filter(Boolean).join(', ');
}
