import type { ShownBrief } from '../../../../features/browse/shapes';
import { formatAmount, formatNumber } from '../format';
import { useApiAnswer } from '../memory';
import { classIfSelected, Empty, Failure, Heading, type LinkOption, QueryLinks } from '../parts';
import type { Query } from '../requests';
import { buildLink } from '../route';

const OCCASIONS: LinkOption[] = [
  [undefined, 'Session start'],
  ['compaction', 'After compaction'],
  ['subagent', 'Subagent'],
];

export function BriefView({ query }: { query: Query }) {
  const { answer: brief, error } = useApiAnswer<ShownBrief>('brief', { for: query.for });
  return (
    <>
      <Heading title="Brief" about="Exactly what the model would be given now.">
        <QueryLinks label="Occasion" name="for" options={OCCASIONS} />
      </Heading>
      <Failure message={error} />
      {brief && !/^## /m.test(brief.text) && (
        <Empty title="Nothing to tell yet" hint="Talk to Claude Code in this project, or run `forge import`." />
      )}
      {brief?.text && (
        <div class="card">
          <Budget brief={brief} />
          <pre class="brief">
            {brief.text.split(/(?<=\n)/).map((line, index) => {
              const id = brief.shown.find((shown) => line.trimEnd().endsWith(`[${shown}]`));
              return id ? <FactLine key={id + line} line={line} id={id} /> : <Line key={index} line={line} />;
            })}
          </pre>
        </div>
      )}
    </>
  );
}

function Budget({ brief: { text, limit, shown, leftOut } }: { brief: ShownBrief }) {
  return (
    <div class="budget">
      <p>
        <strong>{formatNumber(text.length)}</strong> of {formatNumber(limit)} characters
      </p>
      <p>
        {formatAmount(shown.length, 'fact')}, {leftOut > 0 ? formatNumber(leftOut) : 'none'} left out
      </p>
      <progress max={limit} value={text.length} aria-label="Characters used" />
    </div>
  );
}

function Line({ line }: { line: string }) {
  const style = line.startsWith('#') ? 'title' : line.startsWith('- ') ? 'item' : line === '\n' ? 'gap' : 'remark';
  return <span class={style}>{line}</span>;
}

function FactLine({ line, id }: { line: string; id: string }) {
  const idStart = line.lastIndexOf('[');
  return (
    <a class={`item ${classIfSelected(id)}`} href={buildLink({ fact: id })} data-item>
      {line.slice(0, idStart)}
      <span class="id">{line.slice(idStart)}</span>
    </a>
  );
}
