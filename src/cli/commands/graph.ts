import { graph } from '../../api/graph.ts';
import { why } from '../../api/why.ts';
import type { Run } from '../command.ts';
import { authorOptions } from '../flags.ts';
import { say, sayDocument, sayJson } from '../print.ts';

export const graphCommand: Run = async (input) => {
  const result = await graph(authorOptions(input));
  if (input.on('json') || input.text('format') === 'json') sayJson(result.graph);
  else sayDocument(result.mermaid);
  return 0;
};

export const whyCommand: Run = async (input) => {
  const [name = '', ...sources] = input.args;
  const { namedBy, ...result } = await why(name, authorOptions(input, sources));
  const { item, included, chain, excludedBy } = result;
  const [first] = chain;
  if (input.on('json')) sayJson(result);
  else if (excludedBy) {
    const { key, source, file, line } = excludedBy;
    const reason =
      key === 'exclude' ? 'it is under `exclude`' : 'it is not under `skills`, and nothing there leads to it,';
    say(`${item} is not included, because ${reason} for ${source} in ${file}, line ${line}.`);
  } else if (!included) say(`${item} is not included.`);
  else if (!first)
    say(`${item} is included because ${namedBy ? `${namedBy} names it` : 'its module is. Nothing refers to it'}.`);
  else {
    say(namedBy ? `${first.from}  (named by ${namedBy})` : first.from);
    for (const { to, line, text } of chain)
      say(`→ ${to}  (${text === undefined ? 'comes with it' : `line ${line}: ${text}`})`);
  }
  return included ? 0 : 1;
};
