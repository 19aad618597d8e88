// Prints how redaction does on a pair of sets: npm run bench:secrets [tuning]
import { redact } from '../../src/lib/secrets/redact';
import { listLeaks, listMangled, readSet } from './measure';

const part = process.argv[2] ?? 'held-out';
const [secrets, harmless] = [readSet(`${part}-secrets`), readSet(`${part}-harmless`)];
const [leaks, mangled] = [listLeaks(secrets, redact), listMangled(harmless, redact)];
for (const text of [...leaks, ...mangled])
  console.log(JSON.stringify(text), '→', JSON.stringify(redact(text.replace(/[⟦⟧]/g, ''))));
console.log(`${secrets.length - leaks.length} of ${secrets.length} secrets redacted`);
console.log(`${mangled.length} of ${harmless.length} harmless texts changed`);
