import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { Database } from '../../src/store/database';
import { type } from '../support/chat.mjs';
import { CHECKOUT, Session } from '../support/host.mjs';
import { scratchProject, storedTurns } from '../support/scratch.mjs';
import { talk } from './client.mjs';

const RULE = 'Never edit files under generated/';
const WITH_PLUGIN = ['--plugin-dir', CHECKOUT];

const shownBy = ({ events }) => events.flatMap(({ subtype, content }) => (subtype === 'informational' ? content : []));

describe.each([
  ['init', '/forge', [], []],
  ['the plugin', '/forge:forge', ['--agent', 'plugin'], WITH_PLUGIN],
  ['both', '/forge', [], WITH_PLUGIN],
])('from %s', (_source, name, flags, args) => {
  function setUp() {
    const project = scratchProject({ init: false });
    project.forge('init', '--yes', ...flags);
    return project;
  }

  test('/forge acts once without the model, and the user and the agent both learn of it', async () => {
    const project = setUp();
    const { id } = JSON.parse(project.forge('remember', RULE, '--json'));
    const commands = [`forget ${id}`, "remember Don't use Redis", 'remember Tabs, not spaces', 'undo'];
    const prompts = [...commands.map((command) => `${name} ${command}`), 'Always answer in English.', name];
    const run = await talk(project, prompts, { args });

    expect(project.facts().map(({ text }) => text)).toEqual(["Don't use Redis", 'Always answer in English.']);
    expect(run.sent).toHaveLength(2);
    const forgotten = new RegExp(`forgotten +${id} +constraint +${RULE}`);
    expect(run.sent[0]).toMatch(forgotten);
    expect(run.sent[1]).toContain('Forge remembers 2 facts');
    const shown = shownBy(run);
    expect(shown.filter((text) => forgotten.test(text))).toHaveLength(1);
    expect(shown.filter((text) => text.includes('Forge kept "Always answer in English."'))).toHaveLength(1);
    expect(shown.at(-1)).toContain('Changed in this session');
    expect(storedTurns(project)).toEqual(['prompt: Always answer in English.', 'reply: OK']);
  });

  test('a manual /compact shows short command lines, and the request once', async () => {
    const { sent } = await talk(setUp(), ['Say hello.', 'Once more.', '/compact', 'Go on.'], { args });
    const lines = sent.at(-1).match(/P(?:re|ost)Compact \[.*/g);
    expect(lines).toHaveLength(flags.length === 0 && args.length > 0 ? 4 : 2);
    expect(lines.filter((line) => line.includes('Noted ('))).toHaveLength(1);
    for (const line of lines) expect(line.indexOf('] completed')).toBeLessThan(line.includes('plugin.cjs') ? 105 : 90);
  });
});

test('under a locked store, a change says that it was not made, and the memory can still be shown', () => {
  const project = scratchProject();
  project.forge('remember', RULE);
  const session = new Session(project);
  const other = new Database(join(project.dir, '.git/forge/forge.db'), 0);
  const [change, overview] = other.write(() =>
    ['/forge remember No Redis', '/forge'].map((said) => type(session, said)),
  );
  other.close();
  expect(change.shown).toMatch(/^Forge did nothing: another program has locked .git\/forge\/forge.db.*try again/);
  expect(overview.shown).toContain(RULE);
  expect(project.facts()).toHaveLength(1);
});
