import { verify } from '../../api/verify.ts';
import { count } from '../../support/base/text.ts';
import { isAcceptable } from '../changes.ts';
import type { Run } from '../command.ts';
import { printDiagnostics } from '../diagnostics.ts';
import { directoryIn } from '../place.ts';
import { columns, paint, say, sayAll, sayJson } from '../print.ts';

export const verifyCommand: Run = async (input) => {
  const result = await verify({ directory: directoryIn(input) });
  const { ok, checked, problems, strays, diagnostics } = result;
  printDiagnostics(diagnostics);
  if (!input.on('json')) sayAll(strays.map((path) => `Not written by frostpack, so not checked: ${path}`));
  if (input.on('json')) sayJson(result);
  else if (ok) say([paint('green', 'Verified'), ` ${count(checked, 'file')}`]);
  else {
    sayAll(columns(problems.map(({ problem, path }) => [problem, path])));
    const force = problems.some(({ problem }) => problem === 'changed') ? ' --force' : '';
    const global = input.on('global') ? ' --global' : '';
    say([
      paint('red', 'Not verified'),
      `: ${count(problems.length, 'file')}. To restore them: frostpack install${global}${force}`,
    ]);
    if (problems.some(isAcceptable)) say(`To keep the edits: frostpack accept${global}`);
  }
  return ok ? 0 : 1;
};
