import { Command } from 'commander';
import { expect, test } from 'vitest';
import { splitArguments } from '../../../src/entry/cli/chat/arguments';

const remember = new Command('remember')
  .argument('<text...>')
  .option('--json')
  .option('--kind <kind>')
  .option('--reason <text>')
  .option('--branch [name]')
  .option('--personal')
  .option('-n, --limit <count>');
const forget = new Command('forget').argument('<id...>').option('--purge');
const isBranch = (word) => word === 'main';

test.each([
  ["Don't touch the users' table", ['--', "Don't touch the users' table"]],
  ['"No Redis"', ['--', 'No Redis']],
  ['“No Redis” --kind rejection', ['--kind=rejection', '--', 'No Redis']],
  ["'Don't use Redis'", ['--', "Don't use Redis"]],
  ['Call it "Basket", not "Cart"', ['--', 'Call it "Basket", not "Cart"']],
  ['"Basket" is our word for "Cart"', ['--', '"Basket" is our word for "Cart"']],
  ["'Basket' is our word for 'Cart'", ['--', "'Basket' is our word for 'Cart'"]],
  ['Never push with --force', ['--', 'Never push with --force']],
  ['Scripts call the CLI with --json', ['--', 'Scripts call the CLI with --json']],
  ['"No Redis" --json', ['--json', '--', 'No Redis']],
  ['Never pass --kind rule to the importer', ['--', 'Never pass --kind rule to the importer']],
  ['--kind rule --personal Be brief', ['--kind=rule', '--personal', '--', 'Be brief']],
  ['Be brief --personal --reason "it saves time"', ['--reason=it saves time', '--personal', '--', 'Be brief']],
  ['--reason="it saves time" Be brief -n 3', ['--reason=it saves time', '-n3', '--', 'Be brief']],
  ['--branch Never touch the schema', ['--branch', '--', 'Never touch the schema']],
  ['--branch "Never touch the schema" --kind rule', ['--branch', '--kind=rule', '--', 'Never touch the schema']],
  ['--branch main Never touch the schema', ['--branch=main', '--', 'Never touch the schema']],
  ['--branch gone "Never touch the schema"', ['--branch=gone', '--', 'Never touch the schema']],
  ['--branch Say "Basket" for the cart', ['--branch', '--', 'Say "Basket" for the cart']],
  ['Never touch the schema --branch gone', ['--branch=gone', '--', 'Never touch the schema']],
  ['-- --force is never used', ['--', '--force is never used']],
  ['--knd rule Be brief', ['--knd', '--', 'rule Be brief']],
  ['"Be brief" --knd rule', ['--knd=rule', '--', 'Be brief']],
  ['Be brief --kind', ['--kind']],
])('remember %s', (typed, expected) => {
  expect(splitArguments(remember, typed, isBranch)).toEqual(expected);
});

test('ids may be listed with commas, and an option after them is never an id', () => {
  expect(splitArguments(forget, 'k3f9x,t7m2q, b2c3d --all', isBranch)).toEqual([
    '--all',
    '--',
    'k3f9x',
    't7m2q',
    'b2c3d',
  ]);
});
