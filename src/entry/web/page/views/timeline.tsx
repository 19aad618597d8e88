import { useState } from 'preact/hooks';
import type { Page, ShownCompaction, ShownSession } from '../../../../features/browse/shapes';
import { formatAmount, formatDuration, formatNumber, formatTime } from '../format';
import { useApiAnswer } from '../memory';
import { classIfSelected, Empty, FactLink, Failure, Heading, KindLabel, Pager, Time } from '../parts';
import type { Query } from '../requests';

// A session's last compaction starts unfolded, unless that would bury the other sessions.
const MAX_UNFOLDED_FACTS = 8;

export function TimelineView({ query: { offset } }: { query: Query }) {
  const { answer: page, error } = useApiAnswer<Page<ShownSession>>('timeline', { offset });
  return (
    <>
      <Heading title="Timeline" about="Each session, and what its compactions dropped." />
      <Failure message={error} />
      <ol class="timeline">
        {page?.items.map((session) => (
          <Session key={session.id} session={session} />
        ))}
      </ol>
      {page?.total === 0 && <Empty title="No sessions yet" hint="`forge import` takes in this project's past ones." />}
      {page && <Pager page={page} />}
    </>
  );
}

function Session({ session }: { session: ShownSession }) {
  const { startedAt, lastAt, opening, branch, compactions } = session;
  const isOneDay = formatTime(startedAt, 'day') === formatTime(lastAt, 'day');
  return (
    <li>
      <p class="when">
        <strong>
          <Time at={startedAt} parts="day" />
        </strong>
        <span>
          <Time at={startedAt} parts="clock" />, for {formatDuration(startedAt, lastAt)}
        </span>
      </p>
      <div class="card">
        <header data-item tabIndex={-1}>
          <h2 dir="auto">{opening ?? 'A session with no prompt'}</h2>
          <p class="labels">
            <span>{formatAmount(session.prompts, 'prompt')}</span>
            <span>{formatAmount(session.facts, 'new fact')}</span>
            {branch && <code>{branch}</code>}
            {session.parentId && <span class="tag">fork</span>}
            {session.endReason === null && <span class="tag good">open</span>}
          </p>
        </header>
        {compactions.map((one) => (
          <Compaction key={one.at} compaction={one} isLast={one === compactions.at(-1)} isOneDay={isOneDay} />
        ))}
      </div>
    </li>
  );
}

function Compaction(props: { compaction: ShownCompaction; isLast: boolean; isOneDay: boolean }) {
  const { compaction, isLast, isOneDay } = props;
  const { at, counts, dropped } = compaction;
  const [isOpen, setOpen] = useState(isLast && dropped.length > 0 && dropped.length <= MAX_UNFOLDED_FACTS);
  const shares = {
    kept: counts.kept,
    restored: counts.droppedAndRestored,
    lost: counts.dropped - counts.droppedAndRestored,
  };
  const outline = (
    <>
      <strong>
        Compacted <Time at={at} parts={isOneDay ? 'clock' : 'both'} />
      </strong>
      <span class="outcome">{describeOutcome(compaction)}</span>
      {counts.kept + counts.dropped > 0 && (
        <span class="shares" aria-hidden="true">
          {Object.entries(shares).map(
            ([name, count]) => count > 0 && <i key={name} class={name} style={{ flex: count }} />,
          )}
        </span>
      )}
    </>
  );
  if (dropped.length === 0) return <p class="compaction">{outline}</p>;
  return (
    <details open={isOpen} onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary class="compaction" data-item>
        {outline}
      </summary>
      {isOpen && <DroppedFacts compaction={compaction} />}
    </details>
  );
}

function DroppedFacts({ compaction: { dropped, counts, live } }: { compaction: ShownCompaction }) {
  return (
    <ul class="dropped">
      {dropped.map(({ id, kind, text, restored, isForgotten }) => (
        <li key={id} class={classIfSelected(id)} data-item>
          <KindLabel kind={kind} />
          <FactLink id={id}>{text}</FactLink>
          {isForgotten && <span class="tag">forgotten since</span>}
          <span class={restored ? 'tag good' : 'tag significant'}>
            {restored ? 'restored' : live ? 'not restored' : 'dropped'}
          </span>
        </li>
      ))}
      {counts.dropped > dropped.length && (
        <li class="labels">
          And {formatNumber(counts.dropped - dropped.length)} more, which <code>forge compactions --json</code> lists.
        </li>
      )}
    </ul>
  );
}

function describeOutcome({ live, summarised, counts }: ShownCompaction): string {
  const { kept, dropped, droppedAndRestored, restored } = counts;
  const briefed = live ? ` Forge gave back ${formatAmount(restored, 'fact')}.` : '';
  if (!summarised) return `Its summary is not known.${briefed}`;
  if (kept + dropped === 0) return `No fact had been stated yet.${briefed}`;
  if (dropped === 0) return `The summary kept ${formatAmount(kept, 'fact')}, and dropped none.`;
  const rescue = live ? `; Forge restored ${formatNumber(droppedAndRestored)}` : '';
  return `The summary dropped ${formatNumber(dropped)} of ${formatAmount(kept + dropped, 'fact')}${rescue}.`;
}
