// Times `forge ui` on a store of 100,000 turns and about 10,000 facts. Argument: a folder to keep that store in.

import { launchChromium, launchUi } from '../../test/support/launch-ui.mjs';
import { median } from './measure.mjs';
import { longSession, seededProject } from './scenario.mjs';

const TURNS = 100_000;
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
  console.log(`${median(times).toFixed(0).padStart(5)} ms  ${name}`);
}

const project = seededProject(TURNS, process.argv[2]);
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
