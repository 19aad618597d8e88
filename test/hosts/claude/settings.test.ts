import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { SETTINGS_FORMAT } from '../../../src/hosts/claude/settings-schema';
import { buildShCommand } from '../../../src/hosts/settings/commands';
import { addHooks, findMissingHooks, listHooks, removeHooks, upgradeHooks } from '../../../src/hosts/settings/hooks';

const HOOKS = listHooks(true);
const SEEDED = { seed: 7, numRuns: 150 };

const handler = fc.record({ type: fc.constant('command'), command: fc.string() });
const group = fc.record({ hooks: fc.array(handler, { maxLength: 2 }) });
const malformed = fc.constantFrom(null, 'note', { command: 'true' }, { hooks: [3] });
const groups = fc.array(fc.oneof(group, malformed), { maxLength: 3 });
const some = (shape) => fc.record(shape, { requiredKeys: [] });
const settings = some({
  before: fc.jsonValue({ maxDepth: 2 }),
  hooks: some({ Stop: groups, Other: groups, SessionStart: groups, PreToolUse: fc.array(group, { maxLength: 2 }) }),
  after: fc.string({ unit: 'grapheme' }),
});
const settingsText = fc
  .tuple(settings, fc.constantFrom(0, 2, 4, '\t'), fc.constantFrom('\n', '\r\n'), fc.constantFrom('', '\n', ' \n\n'))
  .map(([value, indent, lineEnd, tail]) => (JSON.stringify(value, null, indent) + tail).replaceAll('\n', lineEnd));

describe('adding and removing hooks', () => {
  test('keeps what was there, adds each hook once, and is undone to the byte', () => {
    const property = fc.property(settingsText, (original) => {
      const { json, empties } = addHooks(original, HOOKS);
      const [{ hooks: before = {}, ...others }, { hooks: after, ...kept }] = [JSON.parse(original), JSON.parse(json)];
      expect(kept).toEqual(others);
      for (const [event, old] of Object.entries(before)) expect(after[event].slice(0, old.length)).toEqual(old);
      expect(SETTINGS_FORMAT.findProblem(json)).toBeUndefined();
      expect(findMissingHooks(json, HOOKS)).toEqual([]);
      expect(addHooks(json, HOOKS).json).toBe(json);
      expect(removeHooks(json, empties)).toBe(original);
    });
    fc.assert(property, SEEDED);
  });

  test.each(['', ' \n', '{ }', '{"hooks": { }}', '{\n  "hooks": {\n    "Stop": [\n    ]\n  }\n}'])(
    'restores %j',
    (original) => {
      const { json, empties } = addHooks(original, HOOKS);
      expect(findMissingHooks(json, HOOKS)).toEqual([]);
      expect(removeHooks(json, empties)).toBe(original);
    },
  );

  test.each(['  ', '    ', '\t'])('writes with the indentation %j and the line ends of the file', (indent) => {
    const format = (value) => JSON.stringify(value, null, indent).replaceAll('\n', '\r\n');
    const { json } = addHooks(format({ model: 'opus', hooks: { Stop: [{ hooks: [] }] } }), HOOKS);
    expect(json).toBe(format(JSON.parse(json)));
  });

  test('upgrades commands for sh alone in place, unless the other file has them', () => {
    const forSh = (hook) => ({ ...hook, handler: { ...hook.handler, command: buildShCommand(hook.subcommand) } });
    const earlier = addHooks(undefined, HOOKS.map(forSh)).json;
    const current = addHooks(undefined, HOOKS).json;
    expect(addHooks(earlier, HOOKS).json).toBe(earlier);
    expect(upgradeHooks(earlier, HOOKS)).toBe(current);
    expect(upgradeHooks(current, HOOKS, earlier)).toBe(earlier);
    expect(removeHooks(earlier, {})).toBe(removeHooks(current, {}));
  });

  test('adds to the last of two equal keys, which is the one that counts', () => {
    expect(JSON.parse(addHooks('{"hooks":{},"hooks":{}}', HOOKS).json).hooks.Stop).toHaveLength(1);
  });

  test("leaves a hook that the user put into Forge's group", () => {
    const edited = JSON.parse(addHooks(undefined, HOOKS).json);
    const own = { type: 'command', command: 'say done' };
    edited.hooks.Stop[0].hooks.push(own);
    expect(JSON.parse(removeHooks(JSON.stringify(edited), {}))).toEqual({ hooks: { Stop: [{ hooks: [own] }] } });
  });
});

describe('settings that the client would ignore', () => {
  test.each([
    ['{\n  // mine\n}', 2, 'a comment is not allowed'],
    ['{\n  "a": 1,\n}', 2, 'a trailing comma is not allowed'],
    ['{\n  "a": 1\n  "b": 2\n}', 3, 'invalid JSON (comma expected)'],
    ['{\n  "a": 1', 2, 'invalid JSON (close brace expected)'],
    ['[]', 1, 'the top level must be an object'],
    ['{\n  "permissions": {\n    "allow": "x"\n  }\n}', 3, 'permissions.allow must be an array'],
    ['{\n  "hooks": { "Stop": null }\n}', 2, 'hooks.Stop must be an array'],
    ['{\n  "hooks": { "PreToolUse": [{}] }\n}', 2, 'hooks.PreToolUse.0.hooks must be an array'],
    ['{\n  "cleanupPeriodDays": "30"\n}', 2, 'cleanupPeriodDays must be a number'],
  ])('%j', (json, line, cause) => {
    expect(SETTINGS_FORMAT.findProblem(json)).toEqual({ line, cause });
  });

  test('a damaged file is either refused or can be merged', () => {
    const typo = fc.constantFrom('', ',', '"', '}', '[', '/*', '\\', '\t', '\f', '\u00a0', '0', '-');
    const property = fc.property(settingsText, fc.nat(), typo, (text, position, inserted) => {
      const at = position % text.length;
      const damaged = text.slice(0, at) + inserted + text.slice(at + 1);
      if (!SETTINGS_FORMAT.findProblem(damaged))
        expect(JSON.parse(addHooks(damaged, HOOKS).json).hooks.Stop).not.toEqual([]);
    });
    fc.assert(property, { ...SEEDED, numRuns: 400 });
  });
});
