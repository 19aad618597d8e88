import { describe, expect, test } from 'vitest';
import { FULL_REQUEST } from '../../src/facts/notes/request';
import { takeRefusalNotice } from '../../src/features/capture/note-messages';
import { Conversation } from '../support/conversation';

/** A conversation in which `{ on }` starts a session on another branch. */
class OnBranches extends Conversation {
  branch = 'main';

  play(...turns) {
    for (const turn of turns) {
      if (turn.on === undefined) super.play(turn);
      else this.startOn(turn.on);
    }
    return this;
  }

  startOn(branch) {
    this.deliver({ endsSession: true });
    [this.branch, this.sessionId] = [branch, `session ${this.clock}`];
    return this.brief('start');
  }

  deliver(fields) {
    return super.deliver({ branch: this.branch, ...fields });
  }

  /** Each active fact as "text @path #branch personal". */
  summary() {
    return this.facts().map(({ text, appliesTo = {}, personal }) =>
      [text, appliesTo.path && `@${appliesTo.path}`, appliesTo.branch && `#${appliesTo.branch}`, personal && 'personal']
        .filter(Boolean)
        .join(' '),
    );
  }

  /** The agent's note, in which ID stands for the first fact's id. */
  note(line) {
    return this.play({ agent: `Noted ${line.replace('ID', this.facts()[0]?.id)}` });
  }
}

const play = (...turns) => new OnBranches().play(...turns);
const HOTFIX = { on: 'hotfix/login' };
const FEATURE = { on: 'feature/csv' };

describe('outright forms', () => {
  test.each([
    ["In packages/api we'll use Zod for validation.", ["We'll use Zod for validation. @packages/api"]],
    ["We'll use Zod for validation in `packages/api/`.", ["We'll use Zod for validation. @packages/api"]],
    ['ok, for the apps/web package, always use named exports', ['Always use named exports @apps/web']],
    ['In the docs folder, always use British spelling.', ['Always use British spelling. @docs']],
    ['services/billing: never log card numbers.', ['Never log card numbers. @services/billing']],
    ['No Redis in packages\\web.', ['No Redis. @packages/web']],
    [
      "In packages/api we'll use Zod for validation, and in packages/web we'll use Yup for validation.",
      ["We'll use Zod for validation @packages/api", "We'll use Yup for validation. @packages/web"],
    ],
    [
      'In packages/api:\n- never throw strings\n- always return typed errors\n\nNever push to main.',
      ['Never throw strings @packages/api', 'Always return typed errors @packages/api', 'Never push to main.'],
    ],
    [
      "In packages/api we'll use Zod for validation. Never log emails.",
      ["We'll use Zod for validation. @packages/api", 'Never log emails.'],
    ],
    ['For this hotfix only: never touch the schema.', ['Never touch the schema. #feature/csv']],
    ["Don't add any tests for this hotfix.", ["Don't add any tests. #feature/csv"]],
    ["On this branch we'll use SQLite for storage.", ["We'll use SQLite for storage. #feature/csv"]],
    ['On feature/csv branch, never rename columns.', ['Never rename columns. #feature/csv']],
    [
      'For this spike only: never run migrations. Always stub the mailer. By the way, never log emails.',
      ['Never run migrations. #feature/csv', 'Always stub the mailer. #feature/csv', 'Never log emails.'],
    ],
    ['On this branch, in packages/api, never cache tokens.', ['Never cache tokens. @packages/api #feature/csv']],
    ['Always answer me in short bullet points', ['Always answer me in short bullet points personal']],
    ['Never use emojis in your replies.', ['Never use emojis in your replies. personal']],
    ['Just for me: always run the linter first.', ['Always run the linter first. personal']],
  ])('%j takes its scope from its words', (prompt, expected) => {
    expect(play(FEATURE, prompt).summary()).toEqual(expected);
  });

  test.each([
    'Always put tests in test/unit.',
    'Never edit files in dist/.',
    'Always use the helpers in src/utils.',
    'In CI/CD, always pin the runner image.',
    'Never enable debug logs in staging/production.',
    'In packages/api and packages/web, always use Zod.',
    'Always use Zod except in packages/legacy.',
    'Never commit on the main branch.',
    'Always use tokens for headless/CI.',
    'The API must always respond in JSON.',
    'Always show the user a spinner during uploads.',
  ])('%j has no scope', (prompt) => {
    expect(play(FEATURE, prompt).summary()).toEqual([prompt]);
  });

  test('a hotfix that is made on the trunk, or on no branch, leaves no rule', () => {
    expect(play({ on: null }, 'For this hotfix only: never touch the schema.').summary()).toEqual([]);
    const talk = play('For this hotfix only: never touch the schema.', { agent: 'Fine.' }, 'thanks');
    expect(talk.summary()).toEqual([]);
    expect(talk.startOn('feature/csv')).not.toContain('schema');
  });
});

describe('comparing', () => {
  const API = "In packages/api we'll use Zod for validation.";

  test('facts of two folders both stand, and each is replaced only in its own', () => {
    const talk = play(API, "In packages/web we'll use Yup for validation.");
    expect(talk.facts()).toHaveLength(2);
    talk.play("In packages/web we'll use Valibot for validation.");
    expect(talk.summary()).toEqual([
      "We'll use Zod for validation. @packages/api",
      "We'll use Valibot for validation. @packages/web",
    ]);
    expect(talk.tensions()).toEqual([]);
  });

  test('the same words for two folders are two facts', () => {
    expect(
      play(API, API.replace('api', 'web'), API)
        .facts()
        .map(({ mentions }) => mentions),
    ).toEqual([2, 1]);
  });

  test('an inner folder is an exception to the outer', () => {
    const talk = play(API, "In packages/api/legacy we'll use Yup for validation.");
    expect([talk.facts().length, talk.tensions().length]).toEqual([2, 0]);
  });

  test("a wider fact replaces a folder's only if the user says so", () => {
    const unsure = play(API, "We'll use Yup for validation.");
    expect([unsure.facts().length, unsure.tensions().length]).toEqual([2, 1]);
    expect(play(API, "We'll use Yup for validation everywhere.").facts()).toHaveLength(1);
  });

  test('a change of mind that names no place stays where the old fact held', () => {
    const talk = play(
      "We'll use Postgres for the database.",
      FEATURE,
      "On this branch we'll use SQLite for the database.",
    );
    talk.play('Actually, switch to MySQL for the database.');
    expect(talk.summary()).toEqual([
      "We'll use Postgres for the database.",
      'Switch to MySQL for the database. #feature/csv',
    ]);
  });

  test("what is said on one branch does not reach another's facts", () => {
    const talk = play(
      FEATURE,
      'On this branch, no Redis.',
      HOTFIX,
      'Redis is fine now.',
      "We'll use Redis for caching.",
    );
    expect(talk.summary()).toEqual(['No Redis. #feature/csv', "We'll use Redis for caching."]);
  });

  test.each([
    'For this spike, Redis is fine now.',
    'In packages/api Redis is fine now.',
    'On this branch, forget the rule about Redis.',
  ])('%j lifts no wider rule', (prompt) => {
    expect(play('No Redis.', FEATURE, prompt).summary()).toContain('No Redis.');
  });
});

describe('notes', () => {
  test.each([
    ['Handlers in the API package return typed errors.', 'rule, in packages/api', '@packages/api'],
    ['In packages/api, handlers return typed errors.', 'rule', '@packages/api'],
    ['In packages/api, handlers return typed errors.', 'rule, in packages/web', '@packages/api'],
    ['In the api folder, handlers return typed errors.', 'rule, in packages/api', '@packages/api'],
    ['Handlers return typed errors.', 'rule, in packages/api', ''],
    ['In the whole repo, handlers return typed errors, as they do in packages/api.', 'rule, in packages/api', ''],
    ['For this spike, handlers return typed errors.', 'rule', '#feature/csv'],
    ['This is a spike. Handlers return typed errors.', 'rule', '#feature/csv'],
    ['While we are on this prototype, handlers return typed errors.', 'rule, this branch', '#feature/csv'],
    ['Handlers return typed errors.', 'rule, this branch', ''],
    ['I like it when handlers return typed errors.', 'rule, personal', 'personal'],
  ])('after %j, a (%s) holds %j', (prompt, label, scope) => {
    const talk = play(FEATURE, prompt).note(`(${label}): Handlers return typed errors.`);
    expect(talk.summary()).toEqual([`Handlers return typed errors. ${scope}`.trim()]);
  });

  test.each([
    [HOTFIX, ["Fix the login crash, and don't add any tests."]],
    [FEATURE, ['We need a hotfix for the login crash.', "don't add any tests"]],
    [FEATURE, ["Quick hotfix for the login crash, don't add any tests."]],
  ])("a hotfix's restraint stays on its branch, though the note names none", (start, prompts) => {
    const talk = play(start, ...prompts).note('(rule): Do not add any tests.');
    expect(talk.summary()).toEqual([`Do not add any tests. #${start.on}`]);
    expect(talk.startOn('main')).not.toMatch(/add any tests/);
  });

  test('a lasting rule that comes up during a hotfix holds everywhere', () => {
    const talk = play(HOTFIX, 'Money is stored in whole cents.').note('(rule): Money is stored in whole cents.');
    expect(talk.summary()).toEqual(['Money is stored in whole cents.']);
  });

  test('a note on a hotfix that has no branch is refused', () => {
    expect(play("Hotfix: don't add any tests.").note('(rule): Do not add any tests.').summary()).toEqual([]);
  });

  test.each([
    '(rule, this branch, replaces ID): Exports may skip the audit log.',
    '(rule, replaces ID): Exports may skip the audit log.',
    '(done, replaces ID): Exports may skip the audit log.',
  ])('%j overrides a wider fact on the branch, and leaves it elsewhere', (line) => {
    const talk = play('Always write exports to the audit log.', FEATURE);
    talk.play('For this spike you can skip the audit log for exports.').note(line);
    expect(talk.summary()).toEqual([
      'Always write exports to the audit log.',
      'Exports may skip the audit log. #feature/csv',
    ]);
    expect(talk.startOn('feature/csv')).not.toContain('- Always write exports');
    expect(talk.startOn('main')).toContain('- Always write exports');
  });

  test('a replacement keeps the limit of what it replaces', () => {
    const talk = play('In packages/api, uploads must be under 10 MB.', 'People need bigger uploads, allow 25 MB');
    talk.note('(rule, replaces ID): Uploads must be under 25 MB.');
    expect(talk.summary()).toEqual(['Uploads must be under 25 MB. @packages/api']);
  });

  test('the user can say that a rule was only for the branch', () => {
    const talk = play(FEATURE, 'Never touch the schema.', { agent: 'Understood.' }, 'That was only for this hotfix.');
    expect(talk.note('(rule, this branch, replaces ID): Never touch the schema.').summary()).toEqual([
      'Never touch the schema. #feature/csv',
    ]);
  });

  test('the request teaches scopes and findings within its limit', () => {
    expect(FULL_REQUEST).toMatch(/in packages\/api.*this branch.*personal.*Noted \(learned\)/s);
    expect(FULL_REQUEST.length).toBeLessThanOrEqual(1200);
  });
});

describe('recall', () => {
  test("a branch's fact, and the prompt behind it, reach no other branch", () => {
    const talk = play(
      HOTFIX,
      'The login page crashes when the session cookie has expired. For this hotfix only: never touch the schema.',
    );
    expect(talk.brief('subagent')).toMatch(/Never touch the schema\. \(only on branch hotfix\/login\)/);
    talk.branch = 'main';
    talk.play('now look at the readme');
    expect(talk.brief('compaction').split('## Where this session stood')[0]).not.toMatch(/schema/);
    expect(talk.startOn('feature/csv') + talk.brief('subagent')).not.toMatch(/schema|left out/i);
    expect(talk.startOn('hotfix/login')).toMatch(/For this branch only.*\n- Rule: Never touch the schema/);
  });

  test('an overridden fact is out of the brief and the reminders on that branch only', () => {
    const talk = play('No Redis.', FEATURE, "On this branch we'll use Redis for caching.");
    expect(talk.startOn('feature/csv')).not.toContain('- No Redis');
    expect(talk.play('add a Redis cache to search').last.reminder).not.toContain('No Redis');
    expect(talk.startOn('main')).toContain('- No Redis');
    expect(talk.play('add a Redis cache to search').last.reminder).toMatch(/^[^\n]*No Redis[^\n]*$/);
  });

  test("a folder's fact is brought up with its label, unless the prompt is about another folder", () => {
    const remind = (prompt) => play('In packages/web, no Redis.', '/compact', prompt).last.reminder;
    expect(remind('add a Redis cache to search')).toContain('(in packages/web)');
    expect(remind('add a Redis cache to packages/api/search.ts')).toBe('');
  });
});

test.each([
  ['This is a throwaway spike. Never write tests.', /#feature\/csv$/],
  ["Never add tests here, it's only a spike.", /#feature\/csv$/],
  ['This is a hotfix. Never log emails.', /emails\.$/],
  ["Remember that I'm colour-blind.", /personal$/],
  ['Remember that my local database runs on port 5544.', /personal$/],
])('the limit of %j is read from the words around the rule', (prompt, expected) => {
  expect(play(FEATURE, prompt).summary()).toEqual([expect.stringMatching(expected)]);
});

test('the work of a session with no branch goes only to the trunk, without what was meant for that work alone', () => {
  const prompt = "Fix the login crash. For this hotfix only: don't add any tests.";
  const talk = play({ on: null }, prompt, { agent: 'It is half done.' });
  expect(talk.startOn('feature/csv')).not.toMatch(/Last request|any tests/);
  const brief = talk.startOn('main');
  expect(brief).toContain('Last request: "Fix the login crash.');
  expect(brief).not.toContain('any tests');
});

test('the command that keeps a refused note anyway has its scope', () => {
  const talk = play(FEATURE, 'Hello.').note('(rule, in packages/api, this branch, personal): Deploy hourly.');
  expect(takeRefusalNotice(talk.project.db, talk.sessionId)).toContain(
    "forge remember --path packages/api --branch --personal --kind constraint 'Deploy hourly.'",
  );
});

test.each([
  ['In the api package', 'In the web package'],
  ['In the billing service', 'Actually, in the search service'],
])('choices for two parts that have no path both stand: %s', (one, other) => {
  expect(play(`${one} we'll use Zod for validation.`, `${other} we'll use Yup for validation.`).facts()).toHaveLength(
    2,
  );
});
