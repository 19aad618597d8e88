import { useState } from 'preact/hooks';
import { isApproved, type TaskState } from '../../../facts/facts';
import type { ShownFact } from '../../../features/browse/shapes';
import { Editor } from './editor';
import { ActionButton, classIfSelected, FactLink, Time } from './parts';

/** Facts under a heading for each group. They come sorted by group. */
export function FactGroups({ facts, groupOf }: { facts: ShownFact[]; groupOf: (fact: ShownFact) => string }) {
  return [...new Set(facts.map(groupOf))].map((group) => {
    const members = facts.filter((fact) => groupOf(fact) === group);
    return (
      <section key={group} class="group">
        <h2 class={`kind ${members[0]?.kind}`}>{group}</h2>
        <ul class="card">
          {members.map((fact) => (
            <li key={fact.id} class={`row ${classIfSelected(fact.id)}`} data-item={fact.id}>
              <EditableFact fact={fact} isLink />
            </li>
          ))}
        </ul>
      </section>
    );
  });
}

export function EditableFact({ fact, isLink }: { fact: ShownFact; isLink?: boolean }) {
  const [isEditing, setEditing] = useState(false);
  if (isEditing) return <Editor fact={fact} close={() => setEditing(false)} />;
  return (
    <>
      <div class="wording">
        {isLink ? <FactLink id={fact.id}>{fact.text}</FactLink> : <h2 dir="auto">{fact.text}</h2>}
        <FactLabels fact={fact} />
      </div>
      <Actions fact={fact} edit={() => setEditing(true)} />
    </>
  );
}

export function FactLabels({ fact }: { fact: ShownFact }) {
  const tags = [
    fact.status !== 'active' &&
      !(fact.state && fact.status === 'resolved') &&
      (fact.removed ? 'no longer shared' : fact.status),
    fact.commitment === 'leaning' && 'leaning',
    ...fact.labels,
    fact.sharedIn !== undefined && !fact.source.author && 'shared',
    fact.mentions > 1 && `said ${fact.mentions} times`,
  ].filter((tag) => tag !== false);
  return (
    <p class="labels">
      <code>{fact.id}</code>
      <Time at={fact.source.at} parts="day" />
      {tags.map((tag) => (
        <span key={tag} class={tag === fact.commitment && isApproved(fact) ? 'tag good' : 'tag'}>
          {tag}
        </span>
      ))}
    </p>
  );
}

function Actions({ fact, edit }: { fact: ShownFact; edit: () => void }) {
  const { id, kind, status, state } = fact;
  const isActive = status === 'active';
  const [approve, approved] = kind === 'decision' ? ['Approve', 'Approved.'] : ['Confirm', 'Confirmed.'];
  const renderMove = (to: TaskState, shortcut: string, text: string) => (
    <ActionButton action={{ type: 'move', id, state: to }} shortcut={shortcut} done={`Marked ${to.replace('_', ' ')}.`}>
      {text}
    </ActionButton>
  );
  return (
    <div class="actions">
      {isActive && (kind === 'decision' ? !isApproved(fact) : fact.guess) && (
        <ActionButton action={{ type: 'approve', id }} shortcut="a" done={approved} class="primary">
          {approve}
        </ActionButton>
      )}
      {isActive && kind === 'task' && state !== 'in_progress' && renderMove('in_progress', 's', 'Start')}
      {isActive && kind === 'task' && renderMove('done', 'd', 'Done')}
      {isActive && kind === 'task' && renderMove('dropped', 'x', 'Drop')}
      {status === 'resolved' && (state === 'done' || state === 'dropped') && renderMove('pending', 'r', 'Reopen')}
      {isActive && (
        <button type="button" aria-keyshortcuts="e" title="Key: e" onClick={edit}>
          Edit
        </button>
      )}
      {status !== 'forgotten' && (
        <ActionButton action={{ type: 'forget', id }} shortcut="f" done="Forgotten." class="danger">
          Forget
        </ActionButton>
      )}
    </div>
  );
}
