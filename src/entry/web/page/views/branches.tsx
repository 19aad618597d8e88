import type { Page, ShownBranch } from '../../../../features/browse/shapes';
import { useApiAnswer } from '../memory';
import { Failure, Heading, Pager, Time } from '../parts';
import { appendQuery, type Query } from '../requests';

const PARTS = [
  ['request', 'Last request'],
  ['report', "The agent's report"],
  ['question', 'Open question'],
  ['plan', 'Approved plan'],
] as const;

export function BranchesView({ query: { offset } }: { query: Query }) {
  const { answer: page, error } = useApiAnswer<Page<ShownBranch>>('branches', { offset });
  return (
    <>
      <Heading title="Branches" about="Where the work stands on each branch." />
      <Failure message={error} />
      {page?.items.map((branch) => (
        <Branch key={branch.name} branch={branch} />
      ))}
      {page && <Pager page={page} />}
    </>
  );
}

function Branch({ branch: { name, isCurrent, work } }: { branch: ShownBranch }) {
  return (
    <article class="card branch" data-item tabIndex={-1}>
      <header>
        <h2>{name ?? 'No branch'}</h2>
        <p class="labels">
          {isCurrent && name && <span class="tag good">checked out</span>}
          {work ? <Time at={work.at} parts="both" /> : 'No work has been reported here.'}
        </p>
        {name && (
          <a class="button" href={appendQuery('#facts', { branch: name })}>
            Its facts
          </a>
        )}
      </header>
      {work && (
        <dl>
          {PARTS.filter(([part]) => work[part]).map(([part, title]) => (
            <div key={part}>
              <dt>{title}</dt>
              <dd dir="auto">{work[part]}</dd>
            </div>
          ))}
          {work.files.length > 0 && (
            <div>
              <dt>Edited files</dt>
              <dd>
                <code>{work.files.join('\n')}</code>
              </dd>
            </div>
          )}
        </dl>
      )}
    </article>
  );
}
