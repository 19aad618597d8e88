import { makeMarks, type SecretMark } from '../../lib/secrets/echoes';
import { redact, separateSecrets } from '../../lib/secrets/redact';
import type { Database } from '../../store/database';
import { planRewrite } from '../tables/rewrite';
import { concealEchoes } from './storable';

export interface StoreRedactor {
  /** The marks of the secrets that the store still holds in plain text. */
  marks: SecretMark[];
  conceal: (text: string) => string;
}

/** Reads the whole store first, since one turn may name a secret that another holds with no name beside it. */
export function makeStoreRedactor(db: Database): StoreRedactor {
  const secrets = new Set<string>();
  planRewrite(db, (text) => {
    for (const secret of separateSecrets(text).secrets) secrets.add(secret);
    return text;
  });
  const marks = [...secrets].flatMap((secret) => makeMarks({ secrets: [secret], privateTexts: [] }));
  return { marks, conceal: (text) => concealEchoes(db, redact(text), marks) };
}
