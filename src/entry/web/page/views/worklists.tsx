import { useEffect, useRef, useState } from 'preact/hooks';
import {
  describeChanges,
  type Worklist,
  type WorklistItem,
  type WorklistSummary,
} from '../../../../features/worklists/shapes';
import type { WorklistAction } from '../../actions';
import { formatNumber } from '../format';
import { useApiAnswer } from '../memory';
import { classIfSelected, Empty, FactLink, Failure, Heading, type LinkOption, QueryLinks, Time } from '../parts';
import { type Query, request } from '../requests';

const SHOWN_OPTIONS: LinkOption[] = [
  [undefined, 'Current'],
  ['true', 'All'],
];

const send = (action: WorklistAction) => request<Worklist>('worklists', action);

export function WorklistsView({ query: { list, link, all } }: { query: Query }) {
  if (link) return <LinkImport link={link} />;
  return list ? <OpenList key={list} id={list} /> : <Lists all={all} />;
}

/** The link stays in the address until the server can be reached. */
export function WaitingLink() {
  const hint =
    'It is taken in as soon as this tab reaches Forge. You can also give the link to `forge worklist import`.';
  return <Empty title="This link holds a worklist" hint={hint} />;
}

function LinkImport({ link }: { link: string }) {
  const [error, setError] = useState<string>();
  useEffect(() => {
    setError(undefined);
    send({ type: 'import', link }).then(
      ({ id }) => location.replace(`#worklists?list=${id}`),
      ({ message }: Error) => setError(message),
    );
  }, [link]);
  return (
    <>
      <Heading title="Worklists" about={error ? 'The link was not taken in.' : 'Taking in the link…'} />
      <Failure message={error} />
    </>
  );
}

function Lists({ all }: { all: string | undefined }) {
  const { answer: lists, error } = useApiAnswer<WorklistSummary[]>('worklists', { all });
  return (
    <>
      <Heading title="Worklists" about="Ranked lists that an agent has made for you, newest first.">
        <QueryLinks label="Shown" name="all" options={SHOWN_OPTIONS} />
      </Heading>
      <Failure message={error} />
      {lists?.length === 0 && (
        <Empty title="No worklists" hint="Ask your agent to rank the open tasks, or run `forge worklist put`." />
      )}
      {lists && lists.length > 0 && (
        <ul class="card">
          {lists.map((list) => (
            <li key={list.id} class="row" data-item={list.id}>
              <div class="wording">
                <a class="fact-link" href={`#worklists?list=${list.id}`} dir="auto">
                  {list.title}
                </a>
                <ListLabels list={list} />
              </div>
            </li>
          ))}
        </ul>
      )}
    </>
  );
}

function ListLabels({ list: { id, writtenAt, dismissedAt, counts } }: { list: WorklistSummary }) {
  return (
    <p class="labels">
      <code>{id}</code>
      <Time at={writtenAt} parts="day" />
      <span class="tag">
        {formatNumber(counts.handled)} of {formatNumber(counts.items)} handled
      </span>
      {counts.changed > 0 && <span class="tag">{formatNumber(counts.changed)} changed</span>}
      {counts.gone > 0 && <span class="tag">{formatNumber(counts.gone)} gone</span>}
      {dismissedAt && <span class="tag">dismissed</span>}
    </p>
  );
}

function OpenList({ id }: { id: string }) {
  const { answer, error } = useApiAnswer<Worklist>('worklist', { id });
  const [list, setList] = useState(answer);
  const [failure, setFailure] = useState<string>();
  useEffect(() => setList(answer), [answer]);
  // Ticks are sent one after another, so that quick ones all apply, in order.
  const queue = useRef<Promise<unknown>>(Promise.resolve());
  const change = (action: WorklistAction) => {
    setFailure(undefined);
    queue.current = queue.current.then(() => send(action).then(setList, ({ message }: Error) => setFailure(message)));
  };
  if (!list) return <Failure message={error} />;
  const sectionStarts = list.items.filter(
    (item, index) => index === 0 || item.section !== list.items[index - 1]?.section,
  );
  return (
    <>
      <Heading title={list.title} about={list.recipe && `Recipe: ${list.recipe}`}>
        <div class="actions">
          <a class="button" href="#worklists">
            All lists
          </a>
          <button type="button" disabled={list.counts.handled === 0} onClick={() => change({ type: 'clear', id })}>
            Clear marks
          </button>
          <button type="button" disabled={list.dismissedAt !== null} onClick={() => change({ type: 'dismiss', id })}>
            Dismiss
          </button>
        </div>
      </Heading>
      <Failure message={failure ?? error} />
      <ListLabels list={list} />
      {sectionStarts.map(({ rank, section }, index) => (
        <section key={rank} class="group worklist">
          {section && <h2 dir="auto">{section}</h2>}
          <ol class="card">
            {list.items.slice(rank - 1, (sectionStarts[index + 1]?.rank ?? list.items.length + 1) - 1).map((item) => (
              <Item
                key={item.id}
                item={item}
                mark={(isHandled) => change({ type: 'mark', id, item: item.id, isHandled })}
              />
            ))}
          </ol>
        </section>
      ))}
    </>
  );
}

function Item({ item, mark }: { item: WorklistItem; mark(isHandled: boolean): void }) {
  const { id, rank, kind, text, score, state, note, caveat, handledAt } = item;
  // The box shows a tick at once, before the server has confirmed it.
  const [isHandled, setHandled] = useState(handledAt !== null);
  useEffect(() => setHandled(handledAt !== null), [handledAt]);
  const toggle = () => {
    setHandled(!isHandled);
    mark(!isHandled);
  };
  return (
    <li class={`row ${isHandled ? 'handled' : ''} ${classIfSelected(id)}`} data-item={id} tabIndex={-1}>
      <input
        type="checkbox"
        checked={isHandled}
        onChange={toggle}
        aria-label={`Item ${rank} is handled`}
        aria-keyshortcuts="d"
        title="Key: d"
      />
      <span class="rank">{rank}</span>
      <div class="wording">
        {kind === null && <span>This was erased or undone.</span>}
        {kind === 'tension' && (
          <a class="fact-link" href={`#tensions?id=${id}`} dir="auto">
            {text}
          </a>
        )}
        {kind && kind !== 'tension' && <FactLink id={id}>{text}</FactLink>}
        {note && <p dir="auto">{note}</p>}
        {caveat && <p dir="auto">Caveat: {caveat}</p>}
        <p class="labels">
          <code>{id}</code>
          {score !== undefined && <span class="tag">score {score}</span>}
          {state !== 'fresh' && <span class="tag significant">{state}</span>}
          {describeChanges(item)}
        </p>
      </div>
    </li>
  );
}
