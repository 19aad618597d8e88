import { buildSync } from 'esbuild';
import { execa } from 'execa';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { noise, PIECES } from '../../support/secret-noise.mjs';

test('redaction does not get stuck on input that is made to backtrack', async ({ signal }) => {
  const known = ['token=$A', '://a:', 'token is a', 'key=a', 'token: a(', 'mysql ', 'token ', 'password for a '];
  const units = [...PIECES, ...known, ...fc.sample(noise(5), { seed: 4, numRuns: 60 })].filter(Boolean);
  // In a process of its own, since nothing can interrupt a pattern. At this size a quadratic one takes minutes.
  const contents = `import { redact } from './src/lib/secrets/redact';
    for (const unit of ${JSON.stringify(units)}) {
      for (const start of ['', 'password=', 'Bearer ']) redact(start + unit.repeat(300_000 / unit.length));
    }`;
  const input = buildSync({ stdin: { contents, resolveDir: '.' }, bundle: true, platform: 'node', write: false })
    .outputFiles[0].text;
  const { exitCode } = await execa(process.execPath, { input, cancelSignal: signal, reject: false });
  expect(exitCode).toBe(0);
});
