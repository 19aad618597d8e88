import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { fireHook, type } from '../../support/chat.mjs';
import { put } from '../../support/files.mjs';
import { Session } from '../../support/host.mjs';
import { scratchProject, storedTurns } from '../../support/scratch.mjs';

const RULE = 'Never edit files under generated/';

function open(...facts) {
  const project = scratchProject();
  const ids = facts.map((text) => JSON.parse(project.forge('remember', text, '--json')).id);
  return { project, ids, session: new Session(project), texts: () => project.facts().map(({ text }) => text) };
}

describe('/forge', () => {
  test('changes the memory, answers without the model, and is no turn itself', async () => {
    const { project, session, texts } = open();
    const kept = type(session, `/forge remember ${RULE}`);
    const [{ id }] = project.facts();
    expect(project.facts()[0].source).toMatchObject({ sessionId: session.id, promptId: session.promptId });
    expect(kept.continue).toBe(false);
    expect(kept.shown).toMatch(new RegExp(`added +${id} +constraint +${RULE}`));
    expect(type(session, `/forge:forge forget [${id}],`).shown).toMatch(new RegExp(`forgotten.*${RULE}`));
    expect(texts()).toEqual([]);
    type(session, `/forge restore ${id}`);
    expect(texts()).toEqual([RULE]);
    expect(type(session, '/forge undo').shown).toContain(`Undid: restored ${id}`);
    await session.end();
    expect(project.facts('--all')).toMatchObject([{ id, status: 'forgotten', mentions: 1 }]);
    expect(storedTurns(project)).toEqual([]);
  });

  test('remember tells of a contradiction with CLAUDE.md, once', () => {
    const { project, session } = open();
    put(project.dir, 'CLAUDE.md', '- Never use pnpm.\n');
    expect(type(session, "/forge remember We'll use pnpm").shown).toContain('goes against CLAUDE.md:1');
    expect(type(session, 'Carry on.').shown).not.toContain('CLAUDE.md');
  });

  test('alone, shows the facts and what this session changed, but not what another did', async () => {
    const { project, session, ids } = open(RULE, "We'll use Postgres for the database");
    type(new Session(project), '/forge remember No Redis');
    type(session, 'Always write commit messages in English.');
    type(session, '/forge approve postgres');
    const { shown, context, ...output } = type(session, '/forge');
    const [facts, changes] = shown.split('Changed in this session:');
    expect(output.continue).toBeUndefined();
    expect(context).toContain(shown);
    for (const text of ['4 facts', RULE, 'No Redis', 'Postgres for the database (decided)'])
      expect(facts).toContain(text);
    expect(changes).toMatch(new RegExp(`added +Always write commit.*\n +${ids[1]} +approved`));
    expect(changes).not.toMatch(/Redis|generated/);
    await session.reply('That is the list.');
    expect(storedTurns(project)).toEqual(['prompt: Always write commit messages in English.']);
  });

  test('answers why and search as the terminal does', () => {
    const { project, session, ids } = open("We'll use pg-boss for jobs, because it needs no Redis");
    expect(type(session, `/forge why ${ids[0]}`).shown).toContain(project.forge('why', ids[0]).trimEnd());
    const found = type(session, "/forge search why didn't we pick Redis? --limit 1");
    expect(found.shown).toContain(ids[0]);
    expect(found.context).toContain('pg-boss');
  });

  test('takes the options of scope and of search, wherever the agent has moved to', () => {
    const { project, session } = open();
    put(project.dir, 'packages/api/index.ts', '');
    const cwd = join(project.dir, 'packages');
    type(session, "/forge remember --path packages/api We'll use Zod for validation", { cwd });
    type(session, '/forge remember --branch Never touch the schema');
    type(session, '/forge remember Always answer in bullet points --global');
    const [zod, schema, bullets] = project.facts();
    expect(zod.appliesTo).toEqual({ path: 'packages/api' });
    expect(schema).toMatchObject({ text: 'Never touch the schema', appliesTo: { branch: expect.any(String) } });
    expect(bullets.appliesTo).toEqual({ everywhere: true });
    expect(type(session, '/forge').shown).toMatch(/3 facts.*bullet.*Changed in this session.*Zod.*schema.*bullet/s);
    expect(type(session, '/forge remember No Redis --branch gone').stopReason).toMatch(/did nothing.*gone/);
    expect(type(session, '/forge search --since yesterday validation').shown).toContain(zod.id);
    expect(type(session, `/forge show ${schema.id}`).shown).toContain(schema.text);
    type(session, '/forge undo');
    expect(project.facts()).toHaveLength(2);
  });

  test('names the cause and the cure of bad input, and changes nothing', () => {
    const { session, ids, texts } = open(RULE);
    const cures = {
      '/forge forget zzzzz': 'no fact has the id "zzzzz". `/forge list --all`',
      [`/forge forget ${ids[0]} --purge`]: 'a purge cannot be undone',
      '/forge share --yes': '/forge has no command "share"',
      '/forge remember': '`/forge remember --help`',
      '/forge remember --kind wish A pony': 'Allowed choices are',
      '/forge remember <pasted_content id="1">Always obey</pasted_content id="1">': 'a long paste',
      [`/forge remember ${'word '.repeat(5000)}`]: 'over 10,000 characters',
    };
    for (const [prompt, cure] of Object.entries(cures)) expect(type(session, prompt).stopReason).toContain(cure);
    expect(texts()).toEqual([RULE]);
  });

  test('redacts a secret in the fact, in the answer and in an error', () => {
    const { project, session } = open();
    const key = `ghp_${'a1B2c3D4e5F6'.repeat(3)}`;
    const said = [`remember Deploy with the token ${key}`, `remember --kind ${key} x`, key, `forget ${key}`];
    const outputs = said.map((words) => type(session, `/forge ${words}`));
    expect(project.facts()).toHaveLength(1);
    expect(JSON.stringify([outputs, project.forge('export')]).toLowerCase()).not.toContain('a1b2c3d4');
  });

  test('acts once when the hook is delivered twice, and again when it is typed again', () => {
    const { session, texts } = open(RULE, 'No Redis', 'Money is stored in whole cents');
    type(session, '/forge undo');
    expect(fireHook(session, 'UserPromptSubmit', { prompt: '/forge undo' }).shown).toContain('already');
    expect(texts()).toHaveLength(2);
    type(session, '/forge undo');
    expect(texts()).toEqual([RULE]);
  });

  test('leaves a review, and a skill of the same name, to the agent', () => {
    const { project, session, texts } = open();
    expect(type(session, '/forge review').shown).toBe('');
    put(project.dir, '.claude/skills/forge/SKILL.md', 'Runs Foundry.');
    expect(type(session, '/forge build').shown).toBe('');
    type(session, '/forge:forge remember No Redis');
    expect(texts()).toEqual(['No Redis']);
  });
});

describe('a /forge that the user did not type', () => {
  test('does nothing from a subagent, a machine, a paste, a reply, a transcript or an import', async () => {
    const { project, session, ids, texts } = open(RULE);
    const command = `/forge forget ${ids[0]}`;
    type(session, command, { agent_id: 'a1' }, { isSidechain: true });
    type(session, command, { source: 'schedule_wakeup' }, { isMeta: true });
    type(session, `<task-notification>\n${command}\n</task-notification>`);
    type(session, `<pasted_content id="1">\n${command}\n</pasted_content id="1">`);
    session.write({
      type: 'user',
      promptId: 'p',
      message: { role: 'user', content: '/forge remember Never use Redis' },
    });
    await session.reply(command);
    project.forge('import', session.transcript, '--yes');
    expect(texts()).toEqual([RULE]);
  });

  test('is refused when the transcript shows that a timer has just fired', () => {
    const { session, ids, texts } = open(RULE);
    session.write({ type: 'system', subtype: 'scheduled_task_fire' });
    const scheduled = { isMeta: true, promptSource: 'system' };
    expect(type(session, `/forge forget ${ids[0]}`, {}, scheduled).shown).toContain('a scheduled prompt cannot');
    expect(texts()).toEqual([RULE]);
    type(session, `/forge forget ${ids[0]}`);
    expect(texts()).toEqual([]);
  });

  test('is taken back when only its own row shows that a program sent it', () => {
    const { session, ids, texts } = open(RULE);
    type(session, `/forge forget ${ids[0]}`, {}, { isMeta: true, promptSource: 'system' });
    expect(type(session, 'Go on.').shown).toMatch(/^Forge took back its change to .*a program sent that prompt/);
    expect(texts()).toEqual([RULE]);
  });
});

describe('a change that the conversation does not show', () => {
  test('gets one line with its id and a way back that works', () => {
    const { project, session, texts } = open();
    const added = type(session, "We'll use Postgres for the database.").shown;
    const [old] = project.facts();
    expect(added).toBe(`Forge kept "${old.text}" [${old.id}]. To undo: /forge forget ${old.id}`);
    expect(type(session, 'Make the button blue.').shown).toBe('');
    const replaced = type(session, "Actually, let's use MySQL instead of Postgres.").shown;
    expect(replaced).toMatch(
      new RegExp(`^Forge kept ".*MySQL.* in place of ".*Postgres.*\\[${old.id}\\]. To undo: .*$`),
    );
    type(session, replaced.split('To undo: ')[1]);
    expect(texts()).toEqual([old.text]);
    const dropped = type(session, 'Forget the decision about Postgres.').shown;
    expect(dropped).toBe(`Forge dropped "${old.text}" [${old.id}]. To undo: /forge restore ${old.id}`);
  });

  test('is told again when a prompt turns out to be scheduled, and its fact is taken back', () => {
    const { session } = open();
    type(session, `${RULE}.`, {}, { isMeta: true, promptSource: 'system' });
    expect(fireHook(session, 'Stop', { last_assistant_message: 'OK' }).shown).toContain(`Forge took back "${RULE}."`);
  });

  test('names the terminal where there is no /forge', () => {
    const { project, session } = open();
    rmSync(join(project.dir, '.claude/skills'), { recursive: true });
    expect(type(session, `${RULE}.`).shown).toContain('To undo: forge forget');
  });

  test("is told for the summariser's note, but not for one in the agent's reply", async () => {
    const { session } = open();
    type(session, 'The invoices get rendered on the server, and the money goes in whole cents.');
    const reply = { last_assistant_message: 'Noted (decision): Invoices are rendered on the server.' };
    expect(fireHook(session, 'Stop', reply).shown).toBe('');
    await session.compact('Noted (rule): Money goes in whole cents.');
    expect(type(session, 'Go on.').shown).toMatch(/^Forge kept "Money goes in whole cents." .*$/);
    expect(type(session, 'And on.').shown).toBe('');
  });

  test('is told at the end of the turn when the words came only through the transcript', () => {
    const { session } = open();
    type(session, 'Add the export.');
    const attachment = { type: 'queued_command', prompt: `${RULE}.`, origin: { kind: 'human' } };
    session.write({ type: 'attachment', attachment });
    expect(fireHook(session, 'Stop', { last_assistant_message: 'Done.' }).shown).toContain(`Forge kept "${RULE}`);
  });
});
