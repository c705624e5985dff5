// Rules about what a file says, whatever kind of item it belongs to.

import type { LinkedFile, Program } from '../../model/program.ts';
import { memoize, once } from '../../support/base/collections.ts';
import { type Diagnostic, locate, problem, type SourceFile } from '../../support/base/diagnostics.ts';
import { bytesAsText, perFile } from '../../support/base/files.ts';
import { isPrompt } from '../../support/base/paths.ts';
import { lineAt, lineIndex, MOST_SUGGESTIONS, suggester } from '../../support/base/text.ts';
import { fencesIn } from '../../support/syntax/fences.ts';
import { hiddenTextIn, MOST_PER_FILE } from '../../support/syntax/hidden-text.ts';
import { promptTest } from '../link/judged.ts';
import { EXAMPLE_WORDS } from '../read/mentions/weigh.ts';

const mayHaveHomePath = perFile(({ bytes }) => bytes.includes('Users') || bytes.includes('/home/'));

const HOME = /(?:\/Users\/|\/home\/|:\\{1,2}Users\\{1,2})([\w.-]+)[\\/]/g;
/** Names that examples use, and the fixed users of containers and package managers. */
const STAND_IN =
  /^(user(name)?|you|me|name|your-?name|example|foo|alice|bob|j(ohn|ane)?\.?doe|\.+|runner|node|vscode|ubuntu|linuxbrew)$/i;

/** Finds the home paths that the model is sent to. One in an example, or in a file that no item leads to, is harmless. */
function homePaths(entry: LinkedFile, isPrompted: () => boolean): Diagnostic[] {
  if (!mayHaveHomePath(entry.file)) return [];
  const text = bytesAsText(entry.file);
  const samples = fencesIn(text).filter(({ language }) => !/^(xml|bash|sh|shell)\b/.test(language));
  const isExample = (index: number): boolean =>
    EXAMPLE_WORDS.test(text.slice(text.lastIndexOf('\n', index) + 1, index).slice(-120)) ||
    samples.some(({ start, end }) => start < index && index < end);
  return [...text.matchAll(HOME)]
    .filter(
      ({ 0: path, 1: user = '', index }) =>
        !STAND_IN.test(user) && (path[0] === ':' || !/[\w.}]/.test(text[index - 1] ?? '')),
    )
    .slice(0, MOST_PER_FILE)
    .filter(({ index }) => !isExample(index) && isPrompted())
    .map(({ 0: path, index }) =>
      problem('HOME_PATH', `${path} exists only on its author's machine.`, locate(entry, lineAt(text, index), path)),
    );
}

const BUILT_IN = ['project-root', 'project_root', 'skill-root', 'skill_root', 'installed_path', 'config_source'];

/** Whether `word` is one typing error away from `known`. Plurals and other real words do not count. */
function isSlipFor(word: string, known: string): boolean {
  const isRespelt = word.replace(/[-_]/g, '') === known.replace(/[-_]/g, '') && !BUILT_IN.includes(known);
  if (word.length < 8 || Math.abs(word.length - known.length) > 1 || isRespelt) return false;
  if (word.replaceAll('-', '_') === known) return false;
  let start = 0;
  while (start < word.length && word[start] === known[start]) start++;
  const a = word.slice(start);
  const b = known.slice(start);
  const isSwap = a[0] === b[1] && a[1] === b[0] && a.slice(2) === b.slice(2);
  return a !== 's' && (isSwap || a.slice(1) === b.slice(1) || a.slice(1) === b || a === b.slice(1));
}

/** The placeholders in a file that are long enough to judge, each with the line of its first use. */
const placeholdersIn = perFile((file) => {
  const text = bytesAsText(file);
  const lineOf = lineIndex(text);
  const lines = new Map<string, number>();
  for (const { 0: placeholder, index } of text.matchAll(/\{[\w-]{8,}\}(?::\w+)?/g))
    if (!lines.has(placeholder)) lines.set(placeholder, lineOf(index));
  return [...lines];
});

/** Most placeholders are the model's own working variables, so only two kinds are certain to be wrong. */
function placeholderRule({ settings }: Program): (entry: LinkedFile) => Diagnostic[] {
  const keys = [...settings.values()].flat().map(({ key }) => key);
  const known = new Set([...BUILT_IN, ...keys]);
  const likelyMeant = [...known].slice(0, MOST_SUGGESTIONS);
  const suggest = suggester(keys);
  const faultOf = (placeholder: string): [message: string, hint?: string] | undefined => {
    const [word = '', key] = placeholder.slice(1).split(/\}:?/);
    if (word === 'config_source' && key && !known.has(key)) {
      return [`No module has the setting "${key}".`, suggest(key)];
    }
    const meant = known.has(word) ? undefined : likelyMeant.find((each) => isSlipFor(word, each));
    return meant ? [`{${word}} is not a known placeholder.`, `Did you mean {${meant}}?`] : undefined;
  };
  const faultOfOnce = memoize(faultOf);
  return (entry) =>
    placeholdersIn(entry.file).flatMap(([placeholder, line]) => {
      const [message, hint] = faultOfOnce(placeholder) ?? [];
      return message ? problem('UNKNOWN_PLACEHOLDER', message, { ...locate(entry, line, placeholder), hint }) : [];
    });
}

export function textProblems(program: Program, testOfPrompts = once(() => promptTest(program))): Diagnostic[] {
  const placeholderProblems = placeholderRule(program);
  return [...program.files].flatMap(([path, entry]) => {
    if (!isPrompt(path)) return [];
    const isPrompted = (): boolean => testOfPrompts()(path);
    return [...hiddenTextIn(entry), ...homePaths(entry, isPrompted), ...placeholderProblems(entry)];
  });
}

/** A plugin's text reaches the model just as a module's does, so the same rules look at it. */
export function pluginTextProblems(program: Program, inputs: SourceFile[]): Diagnostic[] {
  const [module] = program.modules;
  if (!module) return [];
  const files = new Map(inputs.map((input) => [input.source, { ...input, mentions: [], module }]));
  return textProblems({ ...program, files }, () => () => true);
}
