import type { FactPage, ShownFact } from '../../../../features/browse/shapes';
import { capitalise } from '../../../../lib/text/display';
import { FactGroups } from '../fact';
import { useApiAnswer } from '../memory';
import { Empty, Failure, Heading, type LinkOption, Pager, QueryLinks } from '../parts';
import type { Query } from '../requests';

const STATUS_OPTIONS: LinkOption[] = [
  [undefined, 'Open'],
  ['true', 'Closed'],
];

export function TasksView({ query: { past, offset } }: { query: Query }) {
  const { answer: page, error } = useApiAnswer<FactPage>('facts', { kind: 'task', past, offset });
  return (
    <>
      <Heading title="Tasks" about="Work left for later, the most pressing first.">
        <QueryLinks label="Standing" name="past" options={STATUS_OPTIONS} />
      </Heading>
      <Failure message={error} />
      {page && <FactGroups facts={page.items} groupOf={nameTaskGroup} />}
      {page?.total === 0 && (
        <Empty title="No tasks here" hint="Tell Claude Code to leave something for later, or run `forge task add`." />
      )}
      {page && <Pager page={page} />}
    </>
  );
}

function nameTaskGroup({ status, state = 'pending', source }: ShownFact): string {
  if (source.speaker === 'agent') return "The agent's own lists";
  return capitalise(status === 'active' || status === 'resolved' ? state.replace('_', ' ') : status);
}
