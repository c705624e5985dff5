#!/usr/bin/env node
import { VERSION } from '../support/base/version.ts';

const args = process.argv.slice(2);
// `--version` is answered before any other code is loaded.
if (args.length === 1 && ['--version', '-v', '-V'].includes(args[0] ?? '')) process.stdout.write(`${VERSION}\n`);
else import('./main.ts').then(({ main }) => main(args));
