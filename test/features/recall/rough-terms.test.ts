import { expect, test } from 'vitest';
import { listRoughTerms } from '../../../src/features/recall/work/rough-terms';

test.each([
  ['Export the invoices', 'exported an invoice'],
  ['query caching', 'Queries cached'],
  ["the admin's access", "admin accesses aren't"],
  ['archive invoices', "we'll archive the 'invoices'"],
  ['export facture', 'l’export de la facture'],
])('"%s" and "%s" have the same terms', (one, other) => {
  expect(listRoughTerms(one)).toHaveLength(2);
  expect(listRoughTerms(other)).toEqual(listRoughTerms(one));
});

test('words that every report has are no terms', () => {
  expect(listRoughTerms('I added the files, fixed the tests and committed the changes.')).toEqual([]);
});

test('a script without spaces is compared by pairs of characters', () => {
  expect(listRoughTerms('导出发票')).toEqual(['导出', '出发', '发票']);
});
