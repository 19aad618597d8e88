import { resolve } from 'node:path';
import { expect, test } from 'vitest';
import { findInstallFolder } from '../../../src/features/guard/install-folders';
import { packagesInstalledBy } from '../../../src/features/guard/prohibitions';

test.each([
  'npm.cmd install redis',
  'NPM Install Redis',
  'npm install `\r\n  redis',
  'Set-Location api; if ($?) { pnpm add redis@5 }',
  "$env:CI = 'true'; $output = npm i redis",
  String.raw`& "C:\Program Files (x86)\nodejs\npm.cmd" install redis`,
  String.raw`.\.venv\Scripts\python.exe -m pip install redis`,
  'py -3 -m pip install redis',
  'cmd /c "npm install redis"',
  'powershell -NoProfile -Command "npm install redis"',
  "Start-Process -FilePath npm -ArgumentList 'install','redis' -Wait",
  "Start-Process npm -ArgumentList @('install', 'redis')",
  'Install-Package -Name Redis',
  'choco install redis -y',
])('%j installs redis', (command) => {
  expect(packagesInstalledBy(command)).toEqual(['redis']);
});

test.each(['Write-Host "npm install redis"', 'Get-Package redis', 'npm.cmd uninstall redis', '# npm install redis'])(
  '%j installs nothing',
  (command) => {
    expect(packagesInstalledBy(command)).toEqual([]);
  },
);

test.each([
  String.raw`Set-Location -Path .\apps\web; npm i redis`,
  'Push-Location apps; sl web; npm i redis',
  String.raw`npm i redis --prefix apps\web`,
])('%j installs into apps/web', (command) => {
  expect(findInstallFolder(command, resolve('/shop'), resolve('/shop'), [])).toBe('apps/web');
});
