// Makes a fresh clone ready to run: installs the dependencies and builds, each only if it is missing or stale.
import { execFileSync } from 'node:child_process';
import { readdirSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const INSTALLED = 'node_modules/.package-lock.json';
/** An empty file, dated to the start of the last build that this script finished. */
const BUILT = 'dist/.built';

const INPUT_FILES = [INSTALLED, 'package.json', 'rollup.config.mjs', 'tsconfig.json'];
const INPUT_FOLDERS = ['src', 'scripts', 'templates', 'modules/delivery/src'];

/** Folders are listed too, since only a folder's date shows that a file was deleted. */
const pathsIn = (folder) => [folder, ...readdirSync(folder, { recursive: true }).map((path) => join(folder, path))];

const modified = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;

/** Through npm's own script, since on Windows `npm` cannot be started without a shell. */
const npm = (...args) => execFileSync(process.execPath, [process.env.npm_execpath, ...args], { stdio: 'inherit' });

if (modified(INSTALLED) < modified('package-lock.json')) {
  npm('ci', '--ignore-scripts', '--include=dev', '--no-audit', '--no-fund');
}

if ([...INPUT_FILES, ...INPUT_FOLDERS.flatMap(pathsIn)].some((path) => modified(path) >= modified(BUILT))) {
  const start = new Date();
  npm('run', '--silent', 'build');
  writeFileSync(BUILT, '');
  utimesSync(BUILT, start, start);
}
