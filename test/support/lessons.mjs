import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse, stringify } from 'yaml';
import { put, snapshot } from './files.mjs';
import { scratchProject } from './scratch.mjs';

const LESSONS = {
  timers: [['testing', 'vitest'], 'Fix the flaky reminder test', 'Use fake timers in tests.'],
  mocks: [['testing', 'mocks'], 'Speed up the suite', 'Mock the database in tests.'],
  ports: [['tests'], 'Run suites side by side', 'Bind test servers to port 0.'],
  down: [['database', 'migrations'], 'Add the invoices table', 'Write a down step for every migration.'],
  index: [['migrations'], 'Index the ledger', 'Build large indexes concurrently.'],
  fonts: [['design'], 'Restyle the receipt', 'Subset fonts before embedding them.'],
  real: [['testing', 'integration'], 'Cover the ledger queries', 'Never mock the database in integration tests.'],
};

export const daysAgo = (days) => new Date(Date.now() - days * 86_400_000).toISOString().slice(0, 10);

function lessonText(name, date) {
  const [tags, mission, takeaway] = LESSONS[name];
  const fields = `type: lesson\nmode: session\ncapture_mode: notable\ndate: ${date}\ntime_started: "10:00"\nproject: invoicer`;
  return `---\n${fields}\nmission: ${mission}\nagent: claude-code\ntags: [${tags}]\n---\n\n## Mission\n\n${mission}\n\n## Takeaways\n\n- ${takeaway}\n`;
}

/** Returns its path from the project's root. */
export function addLesson(project, name, age = 30) {
  const path = `project-memory/lesson-learned/${daysAgo(age)}/session-1000-${name}.md`;
  put(project.dir, path, lessonText(name, daysAgo(age)));
  return path;
}

export function withLessons(...names) {
  const project = scratchProject();
  return { project, paths: names.map((name) => addLesson(project, name)) };
}

export const distill = (project, ...flags) => JSON.parse(project.forge('distill', '--json', ...flags));
export const planText = (plan) => `Some thoughts.\n\n## Structured summary\n\n\`\`\`yaml\n${stringify(plan)}\`\`\`\n`;
export const applyPlan = (project, plan) => project.run(['distill', '--apply', '-'], { input: planText(plan) });
export const checkoutFiles = (project) => snapshot(project.dir, (name) => !/^\.(?:forge|git)\b/.test(name));

export function readSkill(project, name, folder = '.claude/skills') {
  const file = join(project.dir, folder, name, 'SKILL.md');
  const [, yaml, body] = /^\ufeff?---\r?\n([\s\S]*?)\n---([\s\S]*)$/.exec(readFileSync(file, 'utf8'));
  const fields = parse(yaml);
  const isAsWritten = createHash('sha256').update(body).digest('hex') === fields.metadata?.origin_hash;
  return { ...fields, file, body, isAsWritten };
}

export function newSkill(name, source_lessons, more) {
  return {
    name,
    description: `Use for ${name}.`,
    source_lessons,
    skill_body: `# ${name}\n\n- Advice on ${name}.`,
    ...more,
  };
}
