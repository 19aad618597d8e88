// Runs the real Claude Code with Forge in a scratch project with its own HOME. A mock on loopback plays the model.
import colours from 'picocolors';
import { fetchedClient, PINNED_VERSION } from '../test/e2e/install-client.mjs';
import { drive, textOf } from '../test/support/drive.mjs';
import { Project } from '../test/support/host.mjs';

const NOTE = 'Noted (rule): Money is kept in whole cents, because floats gave rounding trouble.';
const CONVERSATION = [
  { text: 'Let us work on the invoice screen.', replies: [{ text: 'What should it show?' }] },
  {
    text: "Totals. Floats gave us rounding trouble last time, so I'd be happier with money in whole cents.",
    replies: [{ text: NOTE, tool: 'Bash', input: { command: 'ls' } }, { text: 'The totals are in place.' }],
  },
];
const FURTHER_WORK = ['Add a column for the due date.', 'Sort the list by customer.', 'Show overdue invoices in red.'];
const SUMMARY = 'The user is building an invoice screen.';
const NEXT_DAY = 'Add a discount field.';

const heading = (text) => console.log(`\n${colours.bold(text)}\n`);
const line = (speaker, text) => console.log(`  ${colours.cyan(speaker.padEnd(7))} ${text}`);
const block = (text) => console.log(text.trimEnd().replace(/^/gm, `  ${colours.dim('│')} `));

const claude = fetchedClient();
const project = new Project({ init: false });

function runSession(prompts) {
  const respond = ({ kind }) => (kind === 'compact' ? { text: `<summary>${SUMMARY}</summary>` } : undefined);
  const args = ['--include-hook-events'];
  return drive({ claude, cwd: project.dir, home: project.home, prompts, respond, args });
}

/** What Forge told the user after each compaction. */
function compactionNotices(events) {
  return events
    .filter(({ subtype, hook_name, output }) => subtype === 'hook_response' && hook_name.endsWith(':compact') && output)
    .flatMap(({ output }) => JSON.parse(output).systemMessage ?? []);
}

function briefIn({ body }) {
  const [brief] = textOf(body).match(/# Forge memory.*?`forge search <words>`.*?$/ms) ?? [];
  if (!brief) throw new Error("Forge's brief did not reach the model");
  return brief;
}

try {
  console.log(`This is the real Claude Code ${PINNED_VERSION} with Forge, in a scratch project.`);
  console.log("The model's replies and summaries are scripted, by a mock on this machine. No account is used.");

  heading('1. forge init shop');
  block(project.forge('init', 'shop').split('\n\n')[0]);

  heading('2. You mention a wish in passing, and Claude notes it before it goes to work');
  const first = await runSession([...CONVERSATION, ...FURTHER_WORK.flatMap((prompt) => [prompt, '/compact'])]);
  for (const { text, replies } of CONVERSATION) {
    line('You', text);
    for (const reply of replies) {
      line('Claude', reply.text);
      if (reply.tool) line('', colours.dim(`${reply.tool}(${reply.input.command})`));
    }
  }

  heading(`3. Three compactions, whose summary says only "${SUMMARY}"`);
  const notices = compactionNotices(first.events);
  for (const [index, prompt] of FURTHER_WORK.entries()) {
    line('You', prompt);
    line('You', `/compact  ${colours.dim(notices[index])}`);
  }

  heading('4. A new session');
  line('You', NEXT_DAY);
  const { requests } = await runSession([NEXT_DAY]);
  console.log('\n  With that prompt, Claude Code sent the model this:\n');
  block(briefIn(requests.find(({ kind }) => kind === 'turn')));
  console.log('\nThe README says how to add Forge to your own project.');
} finally {
  project.remove();
}
