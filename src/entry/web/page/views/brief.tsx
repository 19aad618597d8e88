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
      {brief && !/^## /m.test(brief.parts.join('\n')) && (
        <Empty title="Nothing to tell yet" hint="Talk to your agent in this project, or run `forge import`." />
      )}
      {brief?.parts.map((part, index, parts) => (
        <section key={index} class="card part">
          {index === 0 && <Budget brief={brief} />}
          {parts.length > 1 && (
            <h2 data-item tabIndex={-1}>
              Part {index + 1} of {parts.length} <span class="count">{formatAmount(part.length, 'character')}</span>
            </h2>
          )}
          <pre class="brief">
            {part.split(/(?<=\n)/).map((line, place) => {
              const id = /\[(\w+)\]\n?$/.exec(line)?.[1];
              if (id && brief.subjects[id] === 'fact') return <FactLine key={id + line} line={line} id={id} />;
              return <Line key={place} line={line} subjects={brief.subjects} />;
            })}
          </pre>
        </section>
      ))}
    </>
  );
}

function Budget({ brief: { characters, limit, shown, leftOut } }: { brief: ShownBrief }) {
  return (
    <div class="budget">
      <p>
        <strong>{formatNumber(characters)}</strong> of {formatNumber(limit)} characters
      </p>
      <p>
        {formatAmount(shown.length, 'fact')}, {leftOut > 0 ? formatNumber(leftOut) : 'none'} left out
      </p>
      <progress max={limit} value={characters} aria-label="Characters used" />
    </div>
  );
}

function Line({ line, subjects }: { line: string; subjects: ShownBrief['subjects'] }) {
  const style = line.startsWith('#') ? 'title' : line.startsWith('- ') ? 'item' : line === '\n' ? 'gap' : 'remark';
  const pieces = line.split(/((?<=[[(]|^- Tension )\w+)/).map((piece) => {
    if (!Object.hasOwn(subjects, piece)) return piece;
    const href = subjects[piece] === 'fact' ? buildLink({ fact: piece }) : `#tensions?id=${piece}`;
    return (
      <a key={piece} class="id" href={href}>
        {piece}
      </a>
    );
  });
  return <span class={style}>{pieces}</span>;
}

function FactLine({ line, id }: { line: string; id: string }) {
  const idStart = line.lastIndexOf('[');
  return (
    <a class={`item ${classIfSelected(id)}`} href={buildLink({ fact: id })} data-item data-fact={id}>
      {line.slice(0, idStart)}
      <span class="id">{line.slice(idStart)}</span>
    </a>
  );
}
