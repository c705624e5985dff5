// Flags that several commands share, and the options they stand for.

import type { AuthorOptions, CommonOptions, SelectionOptions } from '../model/options.ts';
import type { Answers } from '../model/program.ts';
import { CODES } from '../support/base/codes.ts';
import { fail } from '../support/base/diagnostics.ts';
import { didYouMean } from '../support/base/text.ts';
import type { Flag, Input } from './command.ts';
import { progress } from './print.ts';

type Flags = Record<string, Flag>;

export const JSON_FLAG: Flags = { json: { about: 'Print the result as JSON' } };
export const DIRECTORY_FLAG: Flags = {
  directory: { value: 'DIR', refusesEmpty: true, about: 'The project (default: the one you are in)' },
};
export const OUT_FLAG: Flags = {
  out: { value: 'DIR', refusesEmpty: true, about: 'The output folder (default: dist)' },
};
export const OUTSIDE_POLICY_FLAG: Flags = {
  policy: {
    value: 'SPEC',
    refusesEmpty: true,
    about: "Also obey the policy in this source's frostpack.yaml (default: FROSTPACK_POLICY)",
  },
};
export const OFFLINE_FLAG: Flags = { offline: { about: 'Use only the cache for npm and git sources' } };

export const POLICY_FLAGS: Flags = {
  strict: { about: 'Make warnings errors' },
  allow: { value: 'CODE', about: "Lower that error to a warning; repeatable. An install keeps it until --allow ''" },
};

export const ANSWER_FLAGS: Flags = {
  set: { value: 'MODULE.KEY=VALUE', about: "Answer a module's question; repeatable" },
  'user-name': { value: 'NAME', about: 'What agents call you' },
  'communication-language': { value: 'LANGUAGE', about: 'The language of the chat' },
  'document-output-language': { value: 'LANGUAGE', about: 'The language of documents' },
  'output-folder': { value: 'DIR', about: 'Where documents go, relative to the project' },
};

export const MODULES_FLAG: Flags = { modules: { value: 'A,B', refusesEmpty: true, about: 'The modules to take' } };

export const SELECTION_FLAGS: Flags = {
  only: { value: 'A,B', about: 'Ship only these items and what they reach' },
  shims: { about: 'Include skills that forward retired names', negatable: true },
  trust: { value: 'PUBKEY', about: 'Require sources to be signed by this key; repeatable' },
  ...OFFLINE_FLAG,
};

export const AUTHOR_FLAGS: Flags = {
  config: { value: 'FILE', about: 'The config file (default: bundle.config.ts)' },
  'no-config': { about: 'Load no config file, and so run no code from this folder' },
  ...MODULES_FLAG,
  ...SELECTION_FLAGS,
};

function answersIn(input: Input): Answers {
  const shorthands = Object.keys(ANSWER_FLAGS).filter((flag) => flag !== 'set' && input.text(flag) !== undefined);
  const pairs = [
    ...shorthands.map((flag) => `core.${flag.replaceAll('-', '_')}=${input.text(flag)}`),
    ...(input.all('set') ?? []),
  ];
  const answers = new Map<string, Answers[string]>();
  for (const pair of pairs) {
    const [, code, key = '', value = ''] = /^([\w-]+)\.([^=]+)=(.*)$/s.exec(pair) ?? [];
    if (!code)
      fail('USAGE', `--set ${pair} is not MODULE.KEY=VALUE.`, { hint: 'For example: --set core.output_folder=docs' });
    answers.set(code, { ...answers.get(code), [key]: value });
  }
  return Object.fromEntries(answers);
}

export function commonOptions(input: Input): CommonOptions {
  const allow = input.list('allow');
  const unknown = allow?.find((code) => !Object.hasOwn(CODES, code));
  if (unknown)
    fail('USAGE', `There is no diagnostic code ${unknown}.`, { hint: didYouMean(unknown, Object.keys(CODES)) });
  return {
    offline: input.on('offline'),
    strict: input.on('strict'),
    policy: input.text('policy'),
    allow,
    onProgress: progress,
  };
}

export const selectionOptions = (input: Input, sources = input.args): SelectionOptions => ({
  ...commonOptions(input),
  sources,
  modules: input.list('modules'),
  only: input.list('only'),
  shims: input.on('shims'),
  trust: input.all('trust'),
  answers: answersIn(input),
});

export const authorOptions = (input: Input, sources = input.args): AuthorOptions => ({
  ...selectionOptions(input, sources),
  config: input.text('config'),
  noConfig: input.on('no-config'),
});

export const REPORT_FLAGS: Flags = {
  format: {
    value: 'FORMAT',
    choices: ['text', 'json', 'github'],
    about: 'Default: github in GitHub Actions, else text',
  },
  ...JSON_FLAG,
};

export function reportFormat(input: Input): string {
  if (input.on('json')) return 'json';
  return input.text('format') ?? (process.env.GITHUB_ACTIONS === 'true' ? 'github' : 'text');
}
