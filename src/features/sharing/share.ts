import { mkdirSync, renameSync, rmSync } from 'node:fs';
import { userInfo } from 'node:os';
import { dirname, join, posix } from 'node:path';
import { rewriteWords } from '../../facts/events';
import { soundsPersonal } from '../../facts/extract/personal';
import { type Fact, weighFact } from '../../facts/facts';
import { requireActive, requireFact } from '../../facts/find';
import { makeStoreRedactor } from '../../facts/privacy/store-redactor';
import { historyOf } from '../../facts/tables/events';
import { factById, factsReplacedBy, listFacts } from '../../facts/tables/facts';
import { resetSharing } from '../../facts/tables/sharing';
import { Refusal } from '../../lib/errors';
import { readDocument } from '../../lib/files/documents';
import { findFiles, TEMPORARY_FILE, writeAtomically } from '../../lib/files/files';
import { requireInside } from '../../lib/files/links';
import { toOneLine } from '../../lib/text/controls';
import { decodeText } from '../../lib/text/decode';
import { formatDay, slugify } from '../../lib/text/display';
import { askGit } from '../../workspace/git';
import type { Project } from '../../workspace/open';
import { loadFactFileFormat, readFactFiles } from './facts-folder';
import { appendFileEvents } from './file-events';
import { digestContent, FACTS_FOLDER, pickSharedContent } from './shared-fact';

/** What sharing a fact would do to its file. */
export interface Offer {
  fact: Fact;
  path: string;
  action: 'create' | 'update' | 'remove' | 'keep';
}

/** The facts that can be shared, strongest first. Those with `isSuggested` are selected at first. */
export function listOffers(project: Project): (Offer & { isSuggested: boolean })[] {
  const [makeOffer, user] = [createOfferMaker(project), readUserName(project)];
  return listFacts(project.db, { all: true })
    .filter(({ source }) => source.speaker === 'user')
    .sort((a, b) => weighFact(b) - weighFact(a))
    .flatMap((fact) => {
      const offer = makeOffer(fact);
      if (!offer || offer.action === 'keep' || (offer.action === 'create' && fact.source.author)) return [];
      // A fact that was shared and now has no file is not suggested: the team removed it, or it is on another branch.
      const isSuggested =
        offer.action === 'create' ? isForTeam(fact) && !fact.sharedIn : (fact.source.author ?? user) === user;
      return { ...offer, isSuggested: isSuggested || carriesResolution(project, offer) };
    });
}

/** A choice, a refusal or a hard rule that outlasts its branch, and does not read like one person's preference. */
function isForTeam(fact: Fact): boolean {
  const { kind, commitment, strength, guess, appliesTo, text } = fact;
  const isFirm = kind === 'rejection' || strength === 'hard' || (kind === 'decision' && commitment !== 'exploring');
  return isFirm && !guess && !appliesTo?.branch && !soundsPersonal(text);
}

/** Whether the offer passes on a resolved tension, which is suggested whoever wrote the files. */
function carriesResolution({ db }: Project, { fact, action }: Offer): boolean {
  if (action === 'remove') return factById(db, fact.supersededBy ?? '')?.keptOver?.includes(fact.id) ?? false;
  if (action === 'create') return fact.keptOver !== undefined && !fact.sharedIn;
  const last = historyOf(db, fact.id).findLast(({ type }) => type === 'kept' || type === 'shared');
  return last?.type === 'kept' && last.amendment !== undefined;
}

/** The offers for these facts, and for removing the files of the facts that they replaced. */
export function listOffersForIds(project: Project, ids: string[]): Offer[] {
  const makeOffer = createOfferMaker(project);
  const chosen = ids.flatMap((id) => {
    const fact = requireFact(project, id);
    if (fact.source.speaker === 'agent')
      throw new Refusal(`${fact.id} is the agent's own`, 'Say it yourself with `forge remember`, and share that.');
    const offer = makeOffer(fact);
    if (!offer) {
      requireActive(fact);
      if (fact.personal)
        throw new Refusal(`${fact.id} is personal`, `To share it, run \`forge edit ${fact.id} --no-personal\` first.`);
      throw new Refusal(`${fact.sharedIn} cannot be read`, 'Mend or delete that file, then share the fact again.');
    }
    return [offer, ...listReplacedFacts(project, fact).flatMap((old) => makeOffer(old) ?? [])];
  });
  return [...new Map(chosen.map((offer) => [offer.fact.id, offer])).values()];
}

function listReplacedFacts(project: Project, fact: Fact): Fact[] {
  const lineage = new Map([[fact.id, fact]]);
  for (const { id } of lineage.values()) for (const old of factsReplacedBy(project.db, id)) lineage.set(old.id, old);
  return [...lineage.values()].slice(1);
}

/** A fact whose file cannot be read gets no offer: the file may hold a merge conflict that a person must resolve. */
function createOfferMaker(project: Project): (fact: Fact) => Offer | undefined {
  const files = readFactFiles(project);
  // An earlier version may have stored a secret that today's rules find.
  const { conceal } = makeStoreRedactor(project.db);
  return (stored) => {
    const fact = rewriteWords(stored, conceal);
    const saved = files.get(fact.sharedIn ?? '');
    if (!saved || !fact.sharedIn) {
      const path = `${FACTS_FOLDER}/${nameFile(fact)}`;
      return fact.status === 'active' && !fact.personal ? { fact, path, action: 'create' } : undefined;
    }
    if ('problem' in saved) return undefined;
    if (fact.status !== 'active' || fact.personal) return { fact, path: fact.sharedIn, action: 'remove' };
    const path = hasOutdatedName(fact, fact.sharedIn)
      ? posix.join(posix.dirname(fact.sharedIn), nameFile(fact))
      : fact.sharedIn;
    // A file is redacted as it is read, so only its own bytes show a secret in it.
    const written = decodeText(readDocument(join(project.checkout, fact.sharedIn)));
    const isSame =
      digestContent(saved.content) === loadFactFileFormat().digestAsSaved(fact) && conceal(written) === written;
    return { fact, path, action: isSame && path === fact.sharedIn ? 'keep' : 'update' };
  };
}

function nameFile({ id, kind, text }: Pick<Fact, 'id' | 'kind' | 'text'>): string {
  return `${slugify(text) || kind}-${id}.md`;
}

/** Whether Forge named the file after words that the fact no longer has. A name that a person chose stays. */
function hasOutdatedName({ id, kind, text }: Fact, path: string): boolean {
  const [name, ending] = [posix.basename(path), `-${id}.md`];
  if (!name.endsWith(ending) || name === kind + ending) return false;
  const words = new Set(text.split(/\s+/).flatMap((word) => slugify(word).split('-')));
  const nameWords = name.slice(0, -ending.length).split('-');
  return name !== nameFile({ id, kind, text }) && nameWords.some((word) => !words.has(word));
}

/** Each file is written before its event is committed, so that the next run can finish an interrupted one. */
export function shareFacts(project: Project, chosen: Offer[]): void {
  const { db, checkout } = project;
  const { formatFactFile, digestAsSaved } = loadFactFileFormat();
  const folder = join(checkout, FACTS_FOLDER);
  requireInside(checkout, folder);
  const user = readUserName(project);
  for (const { fact, path, action } of chosen) {
    const file = join(checkout, path);
    if (action === 'remove') rmSync(file, { force: true });
    if (action === 'remove' || action === 'keep') continue;
    const { author = user, at } = fact.source;
    db.write(() => {
      mkdirSync(dirname(file), { recursive: true });
      if (action === 'update' && fact.sharedIn) renameSync(join(checkout, fact.sharedIn), file);
      writeAtomically(
        file,
        formatFactFile({ id: fact.id, author, date: formatDay(at), content: pickSharedContent(fact) }),
      );
      appendFileEvents(db, [{ type: 'shared', subject: fact.id, file: path, digest: digestAsSaved(fact) }]);
    });
  }
  db.write(() => {
    resetSharing(db);
    for (const leftover of findFiles(folder, TEMPORARY_FILE)) rmSync(leftover, { force: true });
  });
}

/** The user's name in git, without their email address. */
function readUserName({ checkout }: Project): string {
  return toOneLine(process.env.GIT_AUTHOR_NAME || askGit(checkout, 'config', 'user.name') || userInfo().username);
}
