// What wants a look: guesses, refused notes and tensions.
import { useState } from 'preact/hooks';
import type { Overview, Page, RefusedNote } from '../../../../features/browse/shapes';
import { formatAmount, formatNumber } from '../format';
import { useApiAnswer } from '../memory';
import { ActionButton, Empty, FactLink, Failure, Heading, Pager, Time, useLeaving } from '../parts';
import type { Query } from '../requests';
import { FilteredFacts } from './facts';
import { TensionList } from './tensions';

const QUEUES = [
  {
    name: 'guesses',
    title: 'Guesses',
    about: 'An earlier Forge inferred these. No brief has them until you keep them.',
  },
  { name: 'notes', title: 'Refused notes', about: 'The agent wrote these, but your words did not bear them out.' },
  { name: 'tensions', title: 'Tensions', about: 'Facts that pull against each other.' },
] as const;

export function ReviewView({ query, overview: { counts } }: { query: Query; overview: Overview }) {
  // Chosen once, so that the next key does not land in another queue when this one runs out.
  const [first] = useState(QUEUES.find(({ name }) => counts[name] > 0) ?? QUEUES[0]);
  const queue = QUEUES.find(({ name }) => name === query.queue) ?? first;
  return (
    <>
      <Heading title="Review" about={queue.about}>
        <nav class="choice" aria-label="Queues">
          {QUEUES.map(({ name, title }) => (
            <a key={name} href={`#review?queue=${name}`} aria-current={name === queue.name}>
              {title} <span class="count">{formatNumber(counts[name])}</span>
            </a>
          ))}
        </nav>
      </Heading>
      {queue.name === 'guesses' && <FilteredFacts query={query} isForGuesses />}
      {queue.name === 'notes' && <RefusedNotes offset={query.offset} />}
      {queue.name === 'tensions' && <TensionList query={query} />}
    </>
  );
}

function RefusedNotes({ offset }: { offset: string | undefined }) {
  const { answer: page, error } = useApiAnswer<Page<RefusedNote>>('notes', { offset });
  if (!page) return <Failure message={error} />;
  if (page.total === 0) return <Empty title="No refused notes" hint="A note that fails its check waits here." />;
  const ids = page.items.map(({ key }) => key);
  return (
    <>
      {page.items.map((note) => (
        <Note key={note.key} note={note} />
      ))}
      <div class="actions">
        <ActionButton
          action={{ type: 'dismiss-notes', ids }}
          shortcut="F"
          done={(count) => `Dismissed ${formatAmount(count, 'note')}.`}
        >
          Dismiss all on this page
        </ActionButton>
      </div>
      <Pager page={page} />
    </>
  );
}

function Note({ note: { key, at, kind, text, replaces, refusal, prompt } }: { note: RefusedNote }) {
  const [isLeaving, leave] = useLeaving();
  if (isLeaving) return null;
  return (
    <article class="card pair" aria-label="Refused note" data-item tabIndex={-1}>
      <header>
        <p>Refused, because {refusal}.</p>
        <div class="actions">
          {kind !== 'done' && (
            <ActionButton action={{ type: 'keep-note', id: key }} shortcut="a" done="Kept as a fact." leave={leave}>
              Keep anyway
            </ActionButton>
          )}
          <ActionButton action={{ type: 'dismiss-notes', ids: [key] }} shortcut="f" done="Dismissed." leave={leave}>
            Dismiss
          </ActionButton>
        </div>
      </header>
      <div class="side">
        <h2>The agent's note</h2>
        <p dir="auto">{text}</p>
        <p class="labels">
          <span class="tag">{kind === 'constraint' ? 'rule' : kind}</span>
          <Time at={at} parts="both" />
          {replaces && <FactLink id={replaces}>replaces {replaces}</FactLink>}
        </p>
      </div>
      <div class="side">
        <h2>Your words</h2>
        {prompt ? <blockquote dir="auto">{prompt}</blockquote> : <p class="labels">It answered no prompt of yours.</p>}
      </div>
    </article>
  );
}
