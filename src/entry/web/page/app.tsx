import { useEffect, useLayoutEffect, useRef } from 'preact/hooks';
import type { Overview, Undoable } from '../../../features/browse/shapes';
import { shorten } from '../../../lib/text/display';
import { Editor } from './editor';
import { FactPanel } from './fact-panel';
import { goToSearch } from './filters';
import { formatNumber } from './format';
import { Help } from './help';
import { forgetPlace } from './list-focus';
import { dismissNotice, type Notice, undo, useMemory } from './memory';
import { Failure, KeyButton, TextWithCode } from './parts';
import { useRoute } from './route';
import { BranchesView } from './views/branches';
import { BriefView } from './views/brief';
import { FactsView } from './views/facts';
import { ReviewView } from './views/review';
import { TasksView } from './views/tasks';
import { TensionsView } from './views/tensions';
import { TimelineView } from './views/timeline';
import { WaitingLink, WorklistsView } from './views/worklists';

const NOTICE_MS = 8000;
const VIEWS = [
  { name: 'brief', title: 'Brief', View: BriefView },
  { name: 'facts', title: 'Facts', View: FactsView },
  { name: 'tensions', title: 'Tensions', View: TensionsView },
  { name: 'tasks', title: 'Tasks', View: TasksView },
  { name: 'timeline', title: 'Timeline', View: TimelineView },
  { name: 'worklists', title: 'Worklists', View: WorklistsView },
  { name: 'review', title: 'Review', View: ReviewView },
  { name: 'branches', title: 'Branches', View: BranchesView },
] as const;

export function App() {
  const { view, query } = useRoute();
  const { overview, fault, notice } = useMemory();
  const { name, title, View } = VIEWS.find((candidate) => candidate.name === view) ?? VIEWS[0];
  const main = useRef<HTMLElement>(null);

  useEffect(() => {
    document.title = [title, overview?.name, 'Forge'].filter(Boolean).join(' · ');
  }, [title, overview?.name]);
  useLayoutEffect(() => {
    forgetPlace();
    main.current?.scrollTo(0, 0);
    if (!document.activeElement?.closest('form, aside')) main.current?.focus();
  }, [name, query.offset, query.queue, query.list, query.past]);

  return (
    <>
      <Sidebar current={name} overview={overview} />
      <main ref={main} tabIndex={-1}>
        <Failure message={fault} />
        {query.link && fault ? <WaitingLink /> : overview && <View query={query} overview={overview} />}
      </main>
      {query.fact && <FactPanel id={query.fact} />}
      <Toast notice={notice} undoable={overview?.undoable} />
      <Editor />
    </>
  );
}

function Sidebar({ current, overview }: { current: string; overview: Overview | undefined }) {
  const undoable = overview?.undoable;
  const { guesses = 0, notes = 0, ...listed } = overview?.counts ?? {};
  const counts: Partial<Record<string, number>> = {
    ...listed,
    review: guesses + notes + (overview?.counts.tensions ?? 0),
  };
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
          const count = counts[name] ?? 0;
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
      <button type="button" hidden aria-keyshortcuts="u" onClick={undo} />
      {undoable && (
        <div class="last-change">
          <p>
            <strong>Just {undoable.event}</strong> <bdi>{shorten(undoable.text, 80)}</bdi>
          </p>
          <UndoButton />
        </div>
      )}
      <Help />
    </header>
  );
}

function UndoButton() {
  return (
    <KeyButton shortcut="u" onPress={undo}>
      Undo
    </KeyButton>
  );
}

function Toast({ notice, undoable }: { notice?: Notice; undoable?: Undoable }) {
  useEffect(() => {
    if (!notice || notice.isError) return;
    const timer = setTimeout(dismissNotice, NOTICE_MS);
    return () => clearTimeout(timer);
  }, [notice]);
  return (
    <div class="toast" role="status">
      {notice?.isError && <Failure message={notice.text} />}
      {notice?.isError && (
        <button type="button" onClick={dismissNotice}>
          Dismiss
        </button>
      )}
      {notice && !notice.isError && (
        <p>
          <TextWithCode text={notice.text} />
        </p>
      )}
      {undoable && undoable.change === notice?.change && <UndoButton />}
    </div>
  );
}
