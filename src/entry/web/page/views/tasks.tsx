import type { FactPage, ShownFact } from '../../../../features/browse/shapes';
import { capitalise } from '../../../../lib/text/display';
import { FactGroups } from '../fact';
import { useAnswer } from '../memory';
import { Choice, Empty, Failure, Heading, Pager } from '../parts';
import type { Query } from '../requests';

const STANDINGS: [string | undefined, string][] = [
  [undefined, 'Open'],
  ['true', 'Closed'],
];

export function TasksView({ query: { past, offset } }: { query: Query }) {
  const { answer: page, error } = useAnswer<FactPage>('facts', { kind: 'task', past, offset });
  return (
    <>
      <Heading title="Tasks" about="Work left for later, the most pressing first.">
        <Choice label="Standing" name="past" options={STANDINGS} />
      </Heading>
      <Failure message={error} />
      {page && <FactGroups facts={page.items} groupOf={stageOf} />}
      {page?.total === 0 && (
        <Empty title="No tasks here" hint="Tell Claude Code to leave something for later, or run `forge task add`." />
      )}
      {page && <Pager page={page} />}
    </>
  );
}

function stageOf({ status, state = 'pending', source }: ShownFact): string {
  if (source.speaker === 'agent') return "The agent's own lists";
  return capitalise(status === 'active' || status === 'resolved' ? state.replace('_', ' ') : status);
}
