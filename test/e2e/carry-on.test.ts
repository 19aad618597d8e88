import { expect, test } from 'vitest';
import { git, put } from '../support/files.mjs';
import { scratchProject } from '../support/scratch.mjs';
import { talk } from './client.mjs';

const WORK = {
  'csv-export': {
    rule: 'On this branch only: never change the invoice model.',
    request: 'Add a CSV export for invoices.',
    next: 'Step 3 is half done, the admin check is not wired.',
    question: 'With no rows, 204 or an empty CSV?',
  },
  hotfix: {
    rule: "For this hotfix only: don't add any tests.",
    request: 'Stop the login page from crashing on expired cookies.',
    next: 'The crash is fixed. Next step: clear the stale cookie.',
    question: 'Should the user be sent to /login or to the home page?',
  },
};

const saying = (text, reply) => ({ text, replies: [{ text: reply }] });

test('a new session on each of two branches gets its own next step, question and rules', async () => {
  const project = scratchProject();
  git(project, 'add', '.');
  git(project, 'commit', '-qm', 'Start');
  for (const [branch, { rule, request, next, question }] of Object.entries(WORK)) {
    git(project, 'checkout', '-qb', branch);
    await talk(project, [
      rule,
      saying(request, 'The first part is done.'),
      saying('ok continue', `${next} ${question}`),
    ]);
  }
  await talk(project, [saying('What does git rebase --onto do?', 'It moves commits to a new base.'), 'Thanks!']);
  await talk(project, [saying('Write the release notes.', 'The draft is half done. Which version is this?')]);

  for (const [branch, other] of [Object.keys(WORK), Object.keys(WORK).reverse()]) {
    git(project, 'checkout', '-q', branch);
    const [sent] = (await talk(project, ['go on'])).sent;
    const [own, others] = [WORK[branch], WORK[other]];
    const ruleOf = ({ rule }) => rule.split(': ')[1].slice(1);
    for (const words of [own.request, own.next, own.question, ruleOf(own)]) expect(sent).toContain(words);
    for (const words of [others.next, others.question, ruleOf(others), 'release notes'])
      expect(sent).not.toContain(words);
    expect(sent).toContain(`${ruleOf(own)} (only on branch ${branch}) [`);
    expect(sent).toMatch(new RegExp(`Unfinished on other branches.*\\n- ${other}, `));
  }
});

test('what the agent learned from a command reaches the next session, until that command fails', async () => {
  const project = scratchProject();
  put(project.dir, 'check.sh', '[ "$TZ" = Etc/UTC ]\n');
  const finding = 'The checks fail outside UTC; run `TZ=Etc/UTC sh check.sh`.';
  const run = (command) => ({ tool: 'Bash', input: { command } });
  const options = { args: ['--allowedTools', 'Bash'] };
  const replies = [run('sh check.sh'), run('TZ=Etc/UTC sh check.sh'), { text: `Noted (learned): ${finding}` }];
  await talk(project, ['Hello.', { text: 'Get the checks to pass.', replies }], options);
  expect(project.facts()).toMatchObject([{ kind: 'lesson', text: finding, source: { speaker: 'agent' } }]);

  put(project.dir, 'check.sh', 'exit 1\n');
  const again = { text: 'Run the checks.', replies: [run('TZ=Etc/UTC sh check.sh'), { text: 'They fail.' }] };
  expect((await talk(project, ['Hello.', again], options)).sent[0]).toContain(finding);
  expect((await talk(project, ['Hello.'])).sent[0]).not.toContain(finding);
});
