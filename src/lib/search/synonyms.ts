import { stemmer } from 'stemmer';
import { memoise } from '../text/memo';
import { technologyNamed, technologyNames } from '../text/technologies';
import { splitWordList } from '../text/tokens';

// Words that developers use for one thing. A hyphen joins the words of a phrase.
const GROUPS = `database db datastore
  auth authentication authenticate login log-in signin sign-in oauth sso jwt
  authorization permission rbac
  config configuration settings
  docs documentation readme
  dependency deps package library
  directory folder dir
  repo repository
  env environment
  prod production
  frontend front-end ui
  backend back-end server
  deploy deployment hosting
  payment billing checkout
  api endpoint
  bug defect
  error exception
  test spec
  delete remove
  performance perf latency
  style styling css
  email e-mail mail
  ci pipeline github-actions
  cache
  queue broker
  lint linter
  infra infrastructure
  monitoring observability
  i18n internationalization localization translation
  a11y accessibility`;

export interface Synonyms {
  /** Other names for the very same tool. */
  aliases: string[];
  /** Words of similar meaning. For a job, also its tools; for a tool, also its job and its competitors. */
  related: string[];
  /** The word names a tool, or a job such as "database" that means little outside software. */
  isTechnical: boolean;
}

let groupsByStem: Map<string, string[]> | undefined;

function findGroup(word: string): string[] {
  groupsByStem ??= new Map(
    GROUPS.split('\n')
      .map(splitWordList)
      .flatMap((group) => group.map((member) => [stemmer(member), group] as const)),
  );
  return groupsByStem.get(stemmer(word)) ?? [];
}

/** `word` is in lower case. */
export function findSynonyms(word: string): Synonyms {
  const tool = technologyNamed(word);
  if (tool) {
    const aliases = listToolPhrases(({ name }) => name === tool.name);
    // "Black" may be a colour, and then it has nothing to do with Prettier.
    if (aliases.includes(`use ${word}`)) return { aliases, related: [], isTechnical: false };
    // Languages and formats are named in every file's extension, so they would all find each other.
    const hasRivals = !['language', 'config format'].includes(tool.family);
    const rivals = listToolPhrases(({ family, name }) => hasRivals && family === tool.family && name !== tool.name);
    const job = findGroup(splitWordList(tool.family)[0] ?? '');
    return { aliases, related: [...job, ...rivals], isTechnical: true };
  }
  const group = findGroup(word);
  const jobs = [stemmer(word), stemmer(group[0] ?? word)];
  const tools = listToolPhrases(({ family }) => stemFamily(family).some((stem) => jobs.includes(stem)));
  return { aliases: [], related: [...group, ...tools], isTechnical: group.length > 0 && tools.length > 0 };
}

const stemFamily = memoise((family) => splitWordList(family).map(stemmer));

/** The search phrases for these tools. An everyday word such as "Go" becomes "use go", or it would match far too much. */
function listToolPhrases(test: Parameters<typeof technologyNames>[0]): string[] {
  return technologyNames(test).map(({ name, isEveryday }) => (isEveryday ? `use ${name}` : name));
}
