import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { listLeaks, listMangled, readSet } from '../../../bench/secrets/measure';
import { redact } from '../../../src/lib/secrets/redact';
import { keyLine, noise } from '../../support/secret-noise.mjs';

// Put together here, so that no scanner finds a key in this file.
const body = (length) => 'Fake0Key1Not2Real3'.repeat(50).slice(0, length);
const PASSWORD = ['hunter', '2fake'].join('');

const TOKENS = [
  ...['sk-ant-api03-', 'sk-proj-', 'sk-', 'sk-or-v1-', 'sk_live_', 'rk_test_', 'whsec_', 'ghp_', 'gho_', 'ghs_'],
  ...['github_pat_', 'glpat-', 'npm_', 'hf_', 'gsk_', 'xoxb-', 'xai-', 'pypi-AgE', 'AIza', 'ya29.', 'GOCSPX-'],
  ...['shpat_', 'dop_v1_', 'lin_api_', 'sbp_', 'hvs.', 'sntrys_', 'dckr_pat_', 'AGE-SECRET-KEY-1', '123456789:AA'],
]
  .map((prefix) => prefix + body(40))
  .concat(
    ['AKIA', 'FAKE'.repeat(4)].join(''),
    ['SG', body(22), body(43)].join('.'),
    [`eyJ${body(20)}`, `eyJ${body(30)}`, body(43)].join('.'),
    ['hooks.slack.com', 'services', 'T0000', 'B0000', body(24)].join('/'),
    `dapi${'0f'.repeat(16)}`,
  );

describe('removes', () => {
  test.each(TOKENS.map((token) => [token.slice(0, 12), token]))('a token that starts %s', (_, token) => {
    expect(redact(`Use ${token} for now`)).toBe('Use [redacted] for now');
  });

  test.each([
    'postgres://admin:§@db.example.com/app',
    'redis://:§@cache:6379',
    'https://me@example.com:§@example.com',
    'use the account qa@acme.test with password §',
    'I changed the password to §',
    'Password:\n§',
    'DB_PASSWORD_STAGING=§',
    "ALTER USER app WITH PASSWORD '§';",
    'gpg --batch --passphrase §',
    'DB_PASSWORD=§',
    'export PGPASSWORD="§"',
    "password\t=\t'§ and more'",
    '{"password": "§"}',
    '{\\"password\\":\\"§\\"}',
    'config["password"] = "§"',
    "'client_secret' => '§'",
    'password: §',
    '**Password:** §',
    'the password is §',
    'The password for the staging database is §.',
    'la contraseña es §',
    '密码是§',
    'password="§',
    'password=new-§',
    'password=$E§',
    'password=pä§',
    'token=$TOKEN&password=§',
    'Server=db;User Id=sa;Pwd=§;',
    '<password>§</password>',
    'psql --password §',
    'curl -u admin:§ https://example.com',
    'mysql -u root -p§ app',
    'sshpass -p § ssh host',
    'Authorization: Basic §',
    'password=\x1b[31m§\x1b[0m',
    'pass\0word=§',
  ])('the password in %j', (template) => {
    const safe = redact(template.replace('§', PASSWORD));
    expect(safe).toContain('[redacted]');
    expect(safe).not.toMatch(/hunter|2fake/);
  });

  test.each([
    'STRIPE_KEY=§',
    'API_KEY_PROD=§',
    'x-api-key: §',
    '_auth=§',
    'Cookie: JSESSIONID=§',
    'Bearer §',
    '?sv=1&sig=§',
    'secret = "§"',
  ])('a random value, however long, in %j', (template) => {
    for (const length of [24, 800]) expect(redact(template.replace('§', body(length)))).not.toMatch(/Fake|Real/);
  });

  test.each(['my_pass_1', '1234abc', 'Xy7(kq92!z', '^Xy7kq92', 'correct horse battery staple'])(
    'the password %j, which looks like something else',
    (value) => {
      expect(redact(`password: ${value}`)).toBe('password: [redacted]');
    },
  );

  test.each(['\x1b[1m', 'line\\n', 'key%3D', '"', '='])('a token straight after %j', (before) => {
    expect(redact(before + TOKENS[0])).not.toContain('Fake');
  });

  test.each(['', 'RSA ', 'OPENSSH ', 'ENCRYPTED '])('a %sprivate key, whole or cut off', (kind) => {
    const start = `${keyLine('BEGIN', kind)}\n${body(64)}\n${body(64)}\n`;
    expect(redact(`Here: ${start}ab==\n${keyLine('END', kind)} Thanks.`)).toBe('Here: [redacted] Thanks.');
    expect(redact(`${start}Never commit it.`)).toMatch(/^\[redacted\]\s+Never commit it\.$/);
  });

  test.each([
    ['a <private>b</private> c', 'a  c'],
    ['a <PRIVATE>b\nb</Private> c <private>d</private>', 'a  c '],
    ['a <private>b <private>c</private> d</private> e', 'a  e'],
    ['a <private>never closed', 'a '],
    ['a <private>b</ private> c', 'a  c'],
    ['`<private>b</private>` c', '`` c'],
    ['Mine is <private>b\nc\n\nNever use print.', 'Mine is \n\nNever use print.'],
    ['My salary is <private> 185000', 'My salary is '],
    ['a\n<private>\nb\n\nc', 'a\n'],
    ['It shows `<private>`. <private>b</private> c', 'It shows `<private>`.  c'],
    ['It shows <private> on iOS. <private>b</private> c', 'It shows <private> on iOS.  c'],
    ['a <private>b `<private>` c `</private>` d</private> e', 'a  e'],
  ])('the private part of %j', (text, rest) => {
    expect(redact(text)).toBe(rest);
  });
});

test.each([
  'The log shows `<private>` on iOS. Never use print.',
  'The log shows <private> on iOS. Never use print.',
  'os_log prints "<private>" for strings. Never use print.',
  'Wrap it in `<private>` and `</private>`. Never use print.',
  'user=<private>\nNever use print.',
  'Always set credentials: "include" on fetch calls.',
  'Always set pad_token = eos_token',
  'id-token: write',
  'docker run -u node:node',
  'password: at least 12 characters',
  'max_tokens = 4096',
  'token_ttl = 3600',
  'The password is required, and the token is short-lived.',
  'The password is argon2id-hashed.',
  'The token is RS256-signed.',
  'The API key is STRIPE_API_KEY, in the vault.',
  'Never log the password or the API key.',
  'const token = await getToken();',
  'const token = jwt.sign(payload);',
  'password: string;',
  'if (password === other) return;',
  'API_KEY=$API_KEY and SECRET=<your secret>',
  'apiKey: process.env.API_KEY',
  'sort_key = created_at',
  'The primary key is customer_id_v2.',
  'Use basic authentication, with the token refresh_handler_v2.',
  'Pass it with the --token flag.',
  'docker run -u 1000:1000 app',
  'mkdir -p build/output',
  'See http://localhost:3000/@someone and git@example.com:team/app.git',
  'postgres://app:$DB_PASSWORD@db/app',
  'Use sk-learn for the task-list-with-a-very-long-name-2.',
  'Revert 3f786850e387550fdab836ed7e6dc881de23001b and 123e4567-e89b-12d3-a456-426614174000.',
  'It prints \x1b[31mred\x1b[0m text.',
])('leaves %j alone', (text) => {
  expect(redact(text)).toBe(text);
});

describe('the sets under bench/secrets', () => {
  const [secrets, harmless] = ['secrets', 'harmless'].map((name) => [
    ...readSet(`tuning-${name}`),
    ...readSet(`held-out-${name}`),
  ]);

  test('95% of the secrets go, and at most 3% of the harmless texts change', () => {
    expect(listLeaks(secrets, redact).length / secrets.length).toBeLessThanOrEqual(0.05);
    expect(listMangled(harmless, redact).length / harmless.length).toBeLessThanOrEqual(0.03);
  });

  test('redacting twice changes nothing more', () => {
    expect(
      listMangled(
        secrets.map((text) => redact(text.replace(/[⟦⟧]/g, ''))),
        redact,
      ),
    ).toEqual([]);
  });
});

test('no surroundings let a token through', () => {
  const property = fc.property(noise(12), fc.constantFrom(...TOKENS), noise(12), (before, token, after) => {
    expect(redact(`${before} ${token} ${after}`)).not.toContain(token.slice(-16));
  });
  fc.assert(property, { seed: 4, numRuns: 3000 });
});

test('text with no sign of a secret comes back unchanged, whatever its characters', () => {
  const property = fc.property(fc.string({ unit: 'binary', maxLength: 200 }), (text) => redact(text) === text);
  fc.assert(property, { seed: 4, numRuns: 1000 });
});
