// Times `forge ui` on a store of 100,000 turns and 5,000 facts.
// Arguments: a folder to keep that store in, and another number of turns.

import { importGuesses } from '../../test/support/guesses.mjs';
import { launchChromium, launchUi } from '../../test/support/launch-ui.mjs';
import { median } from './measure.mjs';
import { longSession, seededProject } from './scenario.mjs';

const TURNS = Number(process.argv[3] ?? 100_000);
const GUESSES = 200;
const SCROLLED_FRAMES = 120;
const COMPACTIONS = 5;
const ROUNDS = 11;

async function time(name, work, prepare) {
  const times = [];
  for (let round = 0; round < ROUNDS; round++) {
    await prepare?.();
    const start = performance.now();
    await work();
    times.push(performance.now() - start);
  }
  report(name, median(times));
}

function report(name, milliseconds) {
  console.log(`${milliseconds.toFixed(0).padStart(5)} ms  ${name}`);
}

/** For each key, the time from its event to the next frame. */
async function measureTyping(page, text) {
  await page.evaluate(() => {
    window.delays = [];
    addEventListener(
      'keydown',
      ({ timeStamp }) => requestAnimationFrame(() => delays.push(performance.now() - timeStamp)),
      true,
    );
  });
  await page.keyboard.type(text, { delay: 150 });
  return page.evaluate(() => delays);
}

/** The time between frames while the list scrolls down and up. */
function measureScrolling(page) {
  return page.evaluate(async (frames) => {
    const gaps = [];
    let last = await new Promise(requestAnimationFrame);
    while (gaps.length < frames) {
      document.querySelector('main').scrollBy(0, gaps.length < frames / 2 ? 40 : -40);
      const now = await new Promise(requestAnimationFrame);
      gaps.push(now - last);
      last = now;
    }
    return gaps;
  }, SCROLLED_FRAMES);
}

function reportSpread(name, times) {
  report(`${name} (the slowest took ${Math.max(...times).toFixed(0)} ms)`, median(times));
}

const project = seededProject(TURNS, process.argv[2]);
importGuesses(project, GUESSES);
const ui = await launchUi(project);
const browser = await launchChromium();
try {
  const get = async (path) => {
    const { status, body } = await ui.get(path);
    if (status !== 200) throw new Error(`${path}: ${body.error}`);
    return body;
  };
  console.log((await get('overview')).counts, `${project.facts('--all').length} facts in all; medians of ${ROUNDS}`);
  const [{ id }] = (await get('facts')).items;
  const lists = ['facts', 'facts?offset=5000', 'facts?q=test', 'facts?kind=task', 'tensions', 'timeline'];
  for (const path of ['overview', 'brief?for=compaction', ...lists, `fact?id=${id}`]) await time(path, () => get(path));

  const page = await browser.newPage();
  const shown = (selector) => page.waitForFunction((wanted) => document.querySelector(wanted), selector);
  const goTo = (key, selector) => page.keyboard.press(key).then(() => shown(selector));
  const load = () => page.goto(ui.url).then(() => shown('.brief'));
  await time('in Chromium: load, to the brief', load, () => page.goto('about:blank'));
  await time(
    'in Chromium: key, to the facts',
    () => goTo('2', '.row'),
    () => goTo('1', '.brief'),
  );
  reportSpread('in Chromium: a frame, while scrolling', await measureScrolling(page));
  await page.keyboard.press('/');
  reportSpread(
    'in Chromium: a key in the search box, to its frame',
    await measureTyping(page, 'tests of the database'),
  );

  await page.goto(`${ui.origin}/#review?queue=guesses`);
  await page.getByText(`Select all ${GUESSES}`).waitFor();
  await page.locator('main').focus();
  await time(
    `in Chromium: select ${GUESSES} guesses and forget them`,
    () => goTo('*', '[data-selection]').then(() => goTo('f', '.empty')),
    () => goTo('u', '.row'),
  );

  // The timeline's hardest case: one session that holds a third of the facts, compacted again and again.
  const session = longSession(project, 0);
  const stated = project.facts().map(({ text }) => text);
  for (let round = 1; round <= COMPACTIONS; round++) await session.compact(stated.slice(-150 - round).join(' '));
  await time(`timeline, after ${COMPACTIONS} compactions of the long session`, () => get('timeline'));
} finally {
  await browser.close();
  ui.child.kill();
  project.remove();
}
