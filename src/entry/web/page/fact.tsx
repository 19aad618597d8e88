import type { ComponentChildren } from 'preact';
import { isApproved, type TaskState } from '../../../facts/facts';
import type { ShownFact } from '../../../features/browse/shapes';
import { setDraft } from './draft';
import { ActionButton, KeyButton, type Leave, Time } from './parts';

export function FactLabels({ fact, children }: { fact: ShownFact; children?: ComponentChildren }) {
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
      {children}
      <code>{fact.id}</code>
      <Time at={fact.source.at} parts="day" />
      {tags.map((tag) => (
        <span key={tag} class={tag === fact.commitment && isApproved(fact) ? 'tag good' : 'tag'}>
          {tag}
        </span>
      ))}
      {fact.isOverdue && <span class="tag blocking">overdue</span>}
    </p>
  );
}

/** `leave` takes the fact's row out of its list. */
export function FactActions({ fact, leave, leavesIfKept }: { fact: ShownFact; leave?: Leave; leavesIfKept?: boolean }) {
  const { id, kind, status, state, guess } = fact;
  const [ids, isActive] = [[id], status === 'active'];
  const isClosedTask = status === 'resolved' && (state === 'done' || state === 'dropped');
  const renderMove = (to: TaskState, shortcut: string, text: string) => (
    <ActionButton
      action={{ type: 'move', id, state: to }}
      shortcut={shortcut}
      done={`Marked ${to.replace('_', ' ')}.`}
      leave={to === 'in_progress' ? undefined : leave}
    >
      {text}
    </ActionButton>
  );
  return (
    <div class="actions">
      {isActive && guess && (
        <ActionButton
          action={{ type: 'keep', ids }}
          shortcut="a"
          done="Kept."
          class="primary"
          leave={leavesIfKept ? leave : undefined}
        >
          Keep
        </ActionButton>
      )}
      {isActive && !guess && kind === 'decision' && !isApproved(fact) && (
        <ActionButton action={{ type: 'approve', id }} shortcut="a" done="Approved." class="primary">
          Approve
        </ActionButton>
      )}
      {isActive && kind === 'task' && state !== 'in_progress' && renderMove('in_progress', 's', 'Start')}
      {isActive && kind === 'task' && renderMove('done', 'd', 'Done')}
      {isActive && kind === 'task' && renderMove('dropped', 'x', 'Drop')}
      {isClosedTask && renderMove('pending', 'r', 'Reopen')}
      {!isActive && !isClosedTask && !fact.removed && (
        <ActionButton action={{ type: 'restore', ids }} shortcut="r" done="Restored." class="primary" leave={leave}>
          Restore
        </ActionButton>
      )}
      {isActive && (
        <KeyButton shortcut="e" onPress={() => setDraft({ original: fact, changes: {} })}>
          Edit
        </KeyButton>
      )}
      {status !== 'forgotten' && (
        <ActionButton
          action={{ type: 'forget', ids }}
          shortcut="f"
          done="Forgotten."
          class="danger"
          leave={isActive ? leave : undefined}
        >
          Forget
        </ActionButton>
      )}
    </div>
  );
}
