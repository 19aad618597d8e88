import { expect, test } from 'vitest';
import {
  mayBeSameRepository,
  parseAddress,
  removeCredentials,
  toShownAddress,
} from '../../../src/features/sync/address';

const ORIGIN = 'git@example.com:team/app.git';

test.each([
  [ORIGIN, 'https://example.com/team/app'],
  [ORIGIN, 'https://me:pass@EXAMPLE.com:443/Team/App.git/'],
  [ORIGIN, 'ssh://git@ssh.example.com:22/team/app.git'],
  [ORIGIN, 'work-alias:team/app'],
  [ORIGIN, 'https://example.com/scm/team/%61pp.git'],
  ['git@ssh.example.com:v3/org/team/app', 'https://org@example.com/org/team/_git/app'],
  ['../app.git', 'file:///srv/app.git/'],
  ['/srv/app.git', 'ssh://localhost/srv/app'],
])('%s and %s may be one repository', (one, other) => {
  expect(mayBeSameRepository(one, other, '/srv/checkout')).toBe(true);
});

test.each(['git@example.com:team/app-memory.git', 'https://example.com/me/app', '/srv/team/app.git'])(
  '%s is another',
  (other) => {
    expect(mayBeSameRepository(ORIGIN, other, '/')).toBe(false);
  },
);

test.each(['', ' ', '--upload-pack=x', '-x', 'ext::sh -c x', 'fd::3', 'a\nb'])('%j is refused', (address) => {
  expect(() => parseAddress(address, '/')).toThrow(/remote/);
});

test.each([
  ['https://me:p@ss w/rd@example.com/a.git', 'https://example.com/a.git'],
  ['https://token@example.com/a.git', 'https://example.com/a.git'],
  ['ssh://me:secret@example.com/a.git', 'ssh://me@example.com/a.git'],
  ['ssh://me@example.com:22/a.git', 'ssh://me@example.com:22/a.git'],
  ['https://example.com:8443/@me/a.git', 'https://example.com:8443/@me/a.git'],
  [ORIGIN, ORIGIN],
])('%s is shown as %s', (address, shown) => {
  expect(toShownAddress(address)).toBe(shown);
});

test("git's complaint loses every piece of a password", () => {
  const complaint = "unable to access 'https://word@example.com/a.git/': Could not resolve host: word@example.com";
  expect(removeCredentials(complaint, 'https://me:pass@word@example.com/a.git')).not.toMatch(/word|pass/);
});
