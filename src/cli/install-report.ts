// What `install` and `update` print.

import { takeNews } from '../api/news.ts';
import { BMAD } from '../model/layout.ts';
import type { InstallResult } from '../model/results.ts';
import { MAJOR_TOOLS } from '../model/tools/major.ts';
import { groupBy } from '../support/base/collections.ts';
import type { Diagnostic } from '../support/base/diagnostics.ts';
import { displayPath } from '../support/base/host-paths.ts';
import { isInside } from '../support/base/paths.ts';
import { count, shortened, shortList } from '../support/base/text.ts';
import { changeSummary, reportChanges } from './changes.ts';
import type { Input } from './command.ts';
import { jsonDiagnostics, printDiagnostics } from './diagnostics.ts';
import { note, paint, quotation, say, sayJson, tell } from './print.ts';
import { sourceLabels } from './source-labels.ts';
import { sayDiffs, sayItems, sayPlan, tokensIn } from './summary.ts';

/** The warnings that the person who installs can do something about. */
const ABOUT_PROJECT =
  /^(PROJECT_|PLUGIN_|V\d|ANSWER_DROPPED|NOT_UTF8|LEFT_OUT|NOT_TAKEN|NOT_AN_ITEM|NOT_SET_UP|RENAMED|DEPRECATED|LEAVES_SKILL|OUTDATED|CUSTOM_UNUSED|DRIFT|UNAPPROVED|APPROVAL_|SCRIPT_MISSING|TOOL_LIMIT|KEY_IGNORED|SHARED_FILE|COMPONENT_INVALID|LISTING_FULL)/;

export const isAboutProject = ({ code, file = '' }: Diagnostic): boolean =>
  ABOUT_PROJECT.test(code) || isInside(file, BMAD);

/**
 * Prints the warnings that are new. Those about a module's own content are only counted, since the person installing
 * cannot fix them.
 */
export function reportDiagnostics({ diagnostics: all, directory, modules }: InstallResult, isDryRun = false): void {
  const isFirst = modules.every(({ previousVersion }) => previousVersion === undefined);
  const diagnostics = isDryRun ? all : takeNews(directory, all, isFirst);
  printDiagnostics(diagnostics.filter(isAboutProject));
  const others = diagnostics.filter((diagnostic) => !isAboutProject(diagnostic)).length;
  if (others > 0)
    note(`The modules have ${count(others, 'warning')} for their authors. To see them: frostpack info --warnings`);
}

/** `picked` are the items that the command line names. */
function nextStep({ commands, tools }: InstallResult, picked: string[]): string[] {
  const typed = commands.filter(({ form, isHidden }) => form !== 'subagent' && !isHidden);
  const first =
    typed.find(({ name }) => picked.includes(name)) ??
    typed.find(({ name }) => name === 'bmad-help') ??
    typed.find(({ name }) => name === 'bmad') ??
    typed.find(({ isAgent }) => isAgent) ??
    typed[0];
  if (!first || tools.length === 0) return [];
  const steps = MAJOR_TOOLS.filter(({ id }) => tools.includes(id)).map(({ name, start = '', commands: place }) => {
    const typedName = (['claude', 'gemini'].includes(place?.form ?? '') && first.nestedName) || first.name;
    return `in ${name}, ${start.replace('NAME', () => typedName)}`;
  });
  return [`Next: ${steps.join('; ') || `open your coding tool in the project and ask for the skill ${first.name}`}`];
}

function verbFor({ tookOver, changed }: InstallResult, isUpdate: boolean): string {
  if (tookOver) return 'Took over';
  if (!changed) return 'Up to date:';
  return isUpdate ? 'Updated' : 'Installed';
}

/** What the tools now have, and what that adds to every session. */
function contentLines({ commands, rules, tools, descriptionCharacters = 0 }: InstallResult): string[] {
  const counts = Array.from(
    groupBy(commands, ({ form }) => form),
    ([form, { length }]) => count(length, form),
  );
  const ofRules = rules ? [`${count(rules.count, 'rule')} (${rules.always} always on)`] : [];
  const descriptionsAdd = commands.length === 1 ? 'Its description adds' : 'Their descriptions add';
  const costs = [
    ...(counts.length > 0 ? [`${descriptionsAdd} ${tokensIn(descriptionCharacters)}`] : []),
    ...(rules ? [`${counts.length > 0 ? 'the' : 'The'} rules add ${tokensIn(rules.characters)}`] : []),
  ];
  if (tools.length === 0 || costs.length === 0) return [];
  return [
    `${[...counts, ...ofRules].join(', ')} for ${tools.join(', ')}`,
    `${costs.join(' and ')} to the start of every session.`,
  ];
}

/** More lines of notes than this are left to `info`. */
const MOST_NOTE_LINES = 4;

function noteLines({ notes }: InstallResult): string[] {
  const lines = notes.flatMap(quotation);
  return lines.length > MOST_NOTE_LINES ? ["The modules' authors have notes for you: frostpack info"] : lines;
}

/** The summary's lines for an update's changes to policy, rules, powers, hosts and scripts. `sayItems` lists the items. */
function differenceLines({ difference }: InstallResult): string[] {
  if (!difference) return [];
  const { gained, changed, items, policy } = difference;
  const rules = items.filter(({ kind }) => kind === 'rule').map(({ action, name }) => `${name} (${action})`);
  const parts = Array.from(
    groupBy(gained, ({ kind }) => kind),
    ([kind, group]) =>
      `  gained   ${count(group.length, kind)}: ${shortList(group.map(({ value }) => shortened(value, 60)))}`,
  );
  return [
    ...policy.removed.map((rule) => `  policy   ${rule} (removed)`),
    ...policy.added.map((rule) => `  policy   ${rule} (added)`),
    ...(rules.length > 0 ? [`  rules    ${shortList(rules)}`] : []),
    ...parts,
    ...(changed.length > 0
      ? [`  changed  ${count(changed.length, 'script')}: ${shortList(changed.map(({ value }) => value))}`]
      : []),
  ];
}

const hasConflict = ({ changes, diagnostics }: InstallResult): boolean =>
  changes.some(({ action }) => action === 'conflict') || diagnostics.some(({ code }) => code === 'PATCH_OPEN');

function reportProject(result: InstallResult, input: Input, isUpdate: boolean): void {
  const { modules, tools, toolsFrom, changes, commands, items } = result;
  reportDiagnostics(result, input.on('dry-run'));
  if (toolsFrom === 'detection') tell(`Found ${tools.join(', ')} in the project. Choose others with --tools.`);
  if (toolsFrom === 'default')
    tell('No coding tool found in the project, so this is for Claude Code. Choose others with --tools.');
  const what = shortList(sourceLabels(modules)) || 'a project with no sources';
  if (input.on('dry-run')) {
    sayPlan(result);
    say(...differenceLines(result), `Dry run of ${what}: ${changeSummary(changes)}. Nothing was written.`);
    return;
  }
  const isNew = modules.some(({ previousVersion }) => previousVersion === undefined);
  say([paint('green', verbFor(result, isUpdate && !isNew)), ` ${what} (${changeSummary(changes)})`]);
  // On a first install every item is added, so the count below replaces the list.
  const isFirst = items.added.length >= commands.length || modules.every((each) => each.previousVersion === undefined);
  sayItems(isFirst ? { ...items, added: [] } : items);
  say(...differenceLines(result));
  reportChanges(changes);
  sayDiffs(changes);
  if (isNew || input.list('skill')?.length) say(...contentLines(result));
  say(...noteLines(result), ...(isNew ? nextStep(result, input.list('skill') ?? []) : []));
}

const asJson = (result: InstallResult): object => ({
  ...result,
  diagnostics: jsonDiagnostics(result.diagnostics),
  workspaces: result.workspaces?.map(asJson),
});

/** Returns the exit code. */
export function reportInstall(result: InstallResult, input: Input, isUpdate: boolean): number {
  const { directory, workspaces = [] } = result;
  if (input.on('json')) sayJson(asJson(result));
  else {
    reportProject(result, input, isUpdate);
    for (const workspace of workspaces) {
      say('', paint('bold', displayPath(workspace.directory, directory)));
      reportProject(workspace, input, isUpdate);
    }
  }
  return [result, ...workspaces].some(hasConflict) ? 1 : 0;
}
