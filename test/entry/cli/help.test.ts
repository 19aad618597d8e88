import { expect, test } from 'vitest';
import { scratchProject } from '../../support/scratch.mjs';

/** The help's lists of commands, as [heading, lines]. */
function readGroups(help) {
  return help
    .split('\n\n')
    .map((section) => section.trimEnd().split('\n'))
    .filter(([heading]) => /^[A-Z][a-z ]+:$/.test(heading) && !['Options:', 'Examples:'].includes(heading))
    .map(([heading, ...lines]) => [heading, lines]);
}

const nameOf = (line) => line.trim().split(' ')[0];

test("forge --help puts a newcomer's five commands first, and those of hooks last", () => {
  const project = scratchProject({ init: false });
  const help = project.forge('--help');
  const groups = readGroups(help).map(([heading, lines]) => [heading, lines.map(nameOf)]);
  expect(groups[0]).toEqual(['Start here:', ['init', 'brief', 'remember', 'forget', 'doctor']]);
  expect(groups.at(-1)).toEqual(['Run by hooks:', ['capture', 'recall', 'end-session', 'guard']]);
  expect(groups.map(([heading]) => heading)).not.toContain('Commands:');
  expect(project.forge('help')).toBe(help);
  expect(project.forge('help', 'forget')).toBe(project.forge('forget', '--help'));
});

test('every command has one line in its list, and a help of its own that fits 80 columns', () => {
  const project = scratchProject({ init: false });
  const paths = [[]];
  for (const path of paths) {
    const help = project.forge(...path, '--help');
    const command = ['forge', ...path].join(' ');
    expect(help).toMatch(new RegExp(`^Usage: ${command} .*\n\n[A-Z]`));
    expect(
      help.split('\n').filter((line) => line.length > 80),
      command,
    ).toEqual([]);
    for (const option of help.match(/^ {2}-.*/gm)) expect(option, command).toMatch(/\S {2,}\S/);
    for (const line of readGroups(help).flatMap(([, lines]) => lines)) {
      // A summary that had been wrapped would go on in a line with no name.
      expect(line, command).toMatch(/^ {2}[a-z-]+ {2,}[a-z]/);
      if (nameOf(line) !== 'help') paths.push([...path, nameOf(line)]);
    }
  }
  expect(paths).toContainEqual(['worklist', 'put']);
});

test.each([
  ['remember', 2000, ['a'.repeat(2001)]],
  ['send', 3600, ['abcde', 'Hello', '--timeout', '3601']],
  ['init', 27_000, ['--recall-size', '27001']],
])('the help of %s gives the limit of %i that it enforces', (name, limit, tooMuch) => {
  const project = scratchProject();
  expect(project.forge(name, '--help')).toContain(String(limit));
  expect(project.run([name, ...tooMuch]).stderr).toContain(String(limit));
});
