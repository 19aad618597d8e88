import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { Overview, Undoable } from '../../../features/browse/shapes';
import { shorten } from '../../../lib/text/display';
import { FactPanel } from './fact-panel';
import { formatNumber } from './format';
import { Help } from './help';
import { MemoryContext, type Notice, useMemory } from './memory';
import { ActionButton, Failure } from './parts';
import { useRoute } from './route';
import { BriefView } from './views/brief';
import { FactsView, goToSearch } from './views/facts';
import { TasksView } from './views/tasks';
import { TensionsView } from './views/tensions';
import { TimelineView } from './views/timeline';
import { WorklistsView } from './views/worklists';

const NOTICE_MS = 8000;
const VIEWS = [
  { name: 'brief', title: 'Brief', View: BriefView },
  { name: 'facts', title: 'Facts', View: FactsView },
  { name: 'tensions', title: 'Tensions', View: TensionsView },
  { name: 'tasks', title: 'Tasks', View: TasksView },
  { name: 'timeline', title: 'Timeline', View: TimelineView },
  { name: 'worklists', title: 'Worklists', View: WorklistsView },
] as const;

export function App() {
  const { view, query } = useRoute();
  const [notice, setNotice] = useState<Notice>();
  const memory = useMemory(setNotice);
  const { overview, fault } = memory;
  const { name, title, View } = VIEWS.find((candidate) => candidate.name === view) ?? VIEWS[0];
  const main = useRef<HTMLElement>(null);

  useEffect(() => {
    document.title = [title, overview?.name, 'Forge'].filter(Boolean).join(' · ');
  }, [title, overview?.name]);
  useLayoutEffect(() => {
    main.current?.scrollTo(0, 0);
    if (!document.activeElement?.closest('form, aside')) main.current?.focus();
  }, [name, query.offset]);

  return (
    <MemoryContext.Provider value={memory}>
      <Sidebar current={name} overview={overview} />
      <main ref={main} tabIndex={-1}>
        <Failure message={fault} />
        {overview && <View query={query} />}
      </main>
      {query.fact && <FactPanel id={query.fact} />}
      <Toast notice={notice} undoable={overview?.undoable} dismiss={setNotice} />
    </MemoryContext.Provider>
  );
}

function Sidebar({ current, overview }: { current: string; overview: Overview | undefined }) {
  const undoable = overview?.undoable;
  return (
    <header class="sidebar">
      <div class="project">
        <img src="/icon.svg" alt="Forge" width="30" height="30" />
        <p>
          <strong>{overview?.name ?? 'Forge'}</strong>
          <span>{overview?.branch}</span>
        </p>
      </div>
      <nav aria-label="Views">
        {VIEWS.map(({ name, title }, index) => {
          const count = name === 'brief' || name === 'worklists' ? 0 : (overview?.counts[name] ?? 0);
          return (
            <a
              key={name}
              href={`#${name}`}
              aria-current={name === current && 'page'}
              aria-keyshortcuts={`${index + 1}`}
            >
              {title} {count > 0 && <span class={`count ${name}`}>{formatNumber(count)}</span>}
            </a>
          );
        })}
      </nav>
      <button type="button" hidden aria-keyshortcuts="/" onClick={goToSearch} />
      {undoable && (
        <div class="last-change">
          <p>
            <strong>Just {undoable.event}</strong> <bdi>{shorten(undoable.text, 80)}</bdi>
          </p>
          <UndoButton undoable={undoable} />
        </div>
      )}
      <Help />
    </header>
  );
}

function UndoButton({ undoable: { change, event, text } }: { undoable: Undoable }) {
  const done = `No longer ${event}: ${shorten(text, 60)}`;
  return (
    <ActionButton action={{ type: 'undo', id: change }} shortcut="u" done={done}>
      Undo
    </ActionButton>
  );
}

function Toast(props: { notice?: Notice; undoable?: Undoable; dismiss(none: undefined): void }) {
  const { notice, undoable, dismiss } = props;
  useEffect(() => {
    if (!notice || notice.isError) return;
    const timer = setTimeout(() => dismiss(undefined), NOTICE_MS);
    return () => clearTimeout(timer);
  }, [notice, dismiss]);
  return (
    <div class="toast" role="status">
      {notice?.isError && <Failure message={notice.text} />}
      {notice?.isError && (
        <button type="button" onClick={() => dismiss(undefined)}>
          Dismiss
        </button>
      )}
      {notice && !notice.isError && <p>{notice.text}</p>}
      {undoable && undoable.change === notice?.change && <UndoButton undoable={undoable} />}
    </div>
  );
}
