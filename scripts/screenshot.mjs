// Plays a short project through the hooks, and photographs `forge ui` on it as docs/ui.png.
import { join } from 'node:path';
import { git } from '../test/support/files.mjs';
import { CHECKOUT, Project, Session } from '../test/support/host.mjs';
import { launchChromium, launchUi } from '../test/support/launch-ui.mjs';

// What the user says, and what the agent answers.
const TALK = [
  [
    'The goal is an invoicing app that freelancers can set up in five minutes.',
    'Noted (goal): An invoicing app that freelancers can set up in five minutes.\n\nI will start with the data model.',
  ],
  [
    'Always store money as integer cents. Never edit files under generated/.',
    'The invoice table now has amount_cents.',
  ],
  ["Let's use Postgres for the database.", 'The schema and the first migration are in place.'],
  ["We'll use Stripe for payments.", 'Checkout works in test mode.'],
  [
    'How should the reminder emails be sent?',
    'They need a queue. I could add Redis with BullMQ, or poll a jobs table.',
  ],
  [
    "No Redis, because we can't run another service. A table is plenty at this size.",
    'I added a jobs table, and a worker that polls it with SKIP LOCKED.',
  ],
  ['Good. Run the tests.', 'All 42 pass.'],
  ['We need to add CSV export later.', 'I will leave that for later.'],
  ['Use pnpm, not npm.', 'Noted (decision): Use pnpm, not npm.\n\nThe lockfile is updated.'],
  ['Never use floats for tax rates.', 'Rates are now basis points.'],
  ["Let's use floats for tax rates.", 'That goes against your earlier rule. Which should hold?'],
];

const project = new Project({ init: false });
const browser = await launchChromium();
let ui;
try {
  git(project, 'symbolic-ref', 'HEAD', 'refs/heads/main');
  project.forge('init', 'invoicer', '--yes');
  const session = new Session(project);
  await session.start();
  for (const [prompt, reply] of TALK) {
    await session.say(prompt);
    await session.reply(reply);
  }
  await session.compact('An invoicing app on Postgres, with Stripe for payments.');
  project.forge('approve', 'postgres');

  ui = await launchUi(project);
  const page = await browser.newPage({ viewport: { width: 1480, height: 920 }, deviceScaleFactor: 1.25 });
  await page.goto(ui.url);
  await page.getByRole('link', { name: 'Facts' }).click();
  for (const hasText of ['integer cents', 'Never use floats'])
    await page.locator('.row', { hasText }).getByRole('checkbox').click();
  await page.getByRole('link', { name: /No Redis/ }).click();
  await page.locator('mark').waitFor();
  await page.locator('main').evaluate((main) => main.scrollTo(0, 0));
  await page.mouse.move(0, 0);
  await page.screenshot({ path: join(CHECKOUT, 'docs', 'ui.png') });
} finally {
  ui?.child.kill();
  await browser.close();
  project.remove();
}
