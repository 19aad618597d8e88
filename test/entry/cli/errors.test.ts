import { expect, test } from 'vitest';
import { scratchProject } from '../../support/scratch.mjs';
import { startUi } from '../../support/ui.mjs';

test('an error that quotes a secret is redacted, in a terminal and on the page', async () => {
  const project = scratchProject();
  const secret = `ghp_${'x7Kq2mZp9'.repeat(4)}`;
  const page = await startUi(project);
  for (const message of [project.run(['why', secret]).stderr, (await page.get(`fact?id=${secret}`)).body.error]) {
    expect(message).toMatch(/no fact has the id .*redacted/i);
    expect(message.toLowerCase()).not.toContain(secret.toLowerCase());
  }
});
