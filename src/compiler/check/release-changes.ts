// What a release of a module removes, renames or changes for the users of an earlier one.

import { commandOf, isShim, itemsOf, menuFileOf, routesOf } from '../../model/items.ts';
import type { Item, Module, Variable } from '../../model/module.ts';
import type { ReleaseChange } from '../../model/results.ts';
import { comparable } from '../../model/stored/integrity.ts';
import { groupBy, isRecord, isSameData, own, unique } from '../../support/base/collections.ts';
import { hashOf, textOf } from '../../support/base/files.ts';
import { isInside, relativeTo } from '../../support/base/paths.ts';
import { shortList } from '../../support/base/text.ts';
import { peekToml } from '../../support/syntax/toml.ts';
import { powersOf } from '../emit/tools/powers.ts';
import { unitFinder } from '../link/reach.ts';
import { successorsIn } from '../link/successors.ts';
import { installedComponents } from '../read/components/components.ts';

type Difference = Omit<ReleaseChange, 'module'>;
type Action = ReleaseChange['action'];

const breaking = (action: Action, subject: string, detail?: string): Difference => ({
  action,
  subject,
  detail,
  isBreaking: true,
});
const harmless = (action: Action, subject: string, detail?: string): Difference => ({
  action,
  subject,
  detail,
  isBreaking: false,
});

const lacking = <Value>(values: Value[], others: Value[]): Value[] => values.filter((value) => !others.includes(value));

/** A module with the hashes of its files, grouped by the item that they belong to. */
interface Release {
  module: Module;
  /** By path within the module: the hash and executable bit of each file of an item, or with no item, of the files that belong to none. */
  hashesOf: (item?: Item) => Map<string, string>;
}

function releaseOf(module: Module): Release {
  const unitOf = unitFinder(itemsOf([module]));
  const units = new Set(module.items.map(({ path }) => unitOf(path)));
  const files = groupBy(module.files, ([path]) => (units.has(unitOf(path)) ? unitOf(path) : ''));
  const hashesOf = (item?: Item): Map<string, string> =>
    new Map(
      (files.get(item ? unitOf(item.path) : '') ?? []).map(([path, { file }]) => [
        isInside(path, module.code) ? relativeTo(path, module.code) : path,
        `${hashOf(comparable(path, file))} ${file.executable}`,
      ]),
    );
  return { module, hashesOf };
}

const differingKeys = (before: Map<string, string>, after: Map<string, string>): string[] =>
  unique([...before.keys(), ...after.keys()]).filter((path) => before.get(path) !== after.get(path));

/** What users can name in an item: the codes of its menu, and the keys that their overrides set. */
function handlesOf(item: Item, { files }: Module): string[] {
  const defaults = item.kind === 'skill' ? files.get(menuFileOf(item))?.file : undefined;
  const data = defaults && peekToml(textOf(defaults));
  const keys = Object.entries(isRecord(data) ? data : {}).flatMap(([table, values]) =>
    isRecord(values) ? Object.keys(values).map((key) => `${table}.${key}`) : table,
  );
  const triggers =
    'menu' in item ? routesOf(item.menu).map(({ trigger }) => `menu item ${trigger.split(' ', 1)[0]}`) : [];
  return [...triggers, ...keys.map((key) => `key ${key}`)];
}

const subjectOf = ({ kind, name }: Item): string => `${kind} ${name}`;

function keptItemChanges(old: Item, now: Item, before: Release, after: Release): Difference[] {
  const lost = lacking(handlesOf(old, before.module), handlesOf(now, after.module));
  const [oldCommand, command] = [commandOf(old), commandOf(now)];
  const subject = subjectOf(now);
  if (lost.length > 0) return [breaking('changed', subject, `it no longer has the ${shortList(lost)}`)];
  if (old.name !== now.name) return [];
  // A plain package's subagents and commands get launchers when they are linked. So those in a pack have one and those
  // in a folder do not, and only their names can be compared.
  if (after.module.form !== 'plain' && oldCommand && oldCommand !== command)
    return [breaking('changed', subject, `it can no longer be started as ${oldCommand}`)];
  return differingKeys(before.hashesOf(old), after.hashesOf(now)).length > 0 ? [harmless('changed', subject)] : [];
}

function itemChanges(before: Release, after: Release): Difference[] {
  const successors = successorsIn([after.module]);
  const { items } = after.module;
  const named = (name: string | undefined, like: Item): Item | undefined =>
    items.find((item) => item.name === name && item.kind === like.kind) ?? items.find((item) => item.name === name);
  const pairs = before.module.items.map((old) => ({
    old,
    now: (isShim(old) ? undefined : named(successors.get(old.name), old)) ?? named(old.name, old),
  }));
  const added = lacking(
    items,
    pairs.flatMap(({ now }) => now ?? []),
  ).filter((item) => !isShim(item));
  const changes = pairs.flatMap(({ old, now }) => {
    const isNewOfKind = added.some(({ kind }) => kind === old.kind);
    if (!now)
      return breaking(
        'removed',
        subjectOf(old),
        isNewOfKind ? 'if it has a new name, give that under `renamed`' : undefined,
      );
    const hasShim = items.some((item) => isShim(item) && item.name === commandOf(old));
    const rename = hasShim
      ? harmless('renamed', subjectOf(old), `now ${now.name}, and a shim keeps the old name`)
      : breaking('renamed', subjectOf(old), `now ${now.name}`);
    return [...(old.name === now.name ? [] : [rename]), ...keptItemChanges(old, now, before, after)];
  });
  return [...changes, ...added.map((item) => harmless('added', subjectOf(item)))];
}

const needsAnswer = (variable: Variable): boolean => variable.required && variable.default === undefined;
const questionOf = ({ key, prompt }: Variable): string => `${prompt === undefined ? 'setting' : 'question'} ${key}`;

function keptQuestionChanges(old: Variable, now: Variable): Difference[] {
  const valuesOf = ({ choices }: Variable): string[] | undefined => choices?.map(({ value }) => String(value));
  const [oldValues, values] = [valuesOf(old), valuesOf(now)];
  const lost = values && oldValues ? lacking(oldValues, values) : [];
  const refusals = [
    lost.length > 0 && `it no longer offers ${shortList(lost)}`,
    values && !oldValues && 'it now only takes one of its choices',
    old.multiple && !now.multiple && 'it now takes a single answer',
    now.regex !== undefined && now.regex !== old.regex && `answers must now match ${now.regex}`,
    needsAnswer(now) && !needsAnswer(old) && 'it now needs an answer',
  ].filter(Boolean);
  if (refusals.length > 0) return [breaking('changed', questionOf(now), refusals.join('; '))];
  if (!isSameData(old.default, now.default))
    return [harmless('changed', questionOf(now), `its default is now ${JSON.stringify(now.default ?? '')}`)];
  const isSame = isSameData({ ...old, key: '', line: 0 }, { ...now, key: '', line: 0 });
  return isSame ? [] : [harmless('changed', questionOf(now))];
}

function questionChanges(before: Module, { variables, formerNames }: Module): Difference[] {
  const pairs = before.variables.map((old) => ({
    old,
    now: variables.find(({ key }) => key === (own(formerNames?.questions, old.key) ?? old.key)),
  }));
  const added = lacking(
    variables,
    pairs.flatMap(({ now }) => now ?? []),
  );
  const changes = pairs.flatMap(({ old, now }) => {
    if (!now)
      return breaking(
        'removed',
        questionOf(old),
        added.length > 0 ? 'if it has a new key, give that under `renamed`' : undefined,
      );
    // Answers follow a rename, but the team's own prompts and other modules may use the old key.
    return [
      ...(old.key === now.key ? [] : [breaking('renamed', questionOf(old), `now ${now.key}`)]),
      ...keptQuestionChanges(old, now),
    ];
  });
  return [
    ...changes,
    ...added.map((each) =>
      needsAnswer(each)
        ? breaking('added', questionOf(each), 'it needs an answer')
        : harmless('added', questionOf(each)),
    ),
  ];
}

/** Compares two lists of things by their names. `describe` gives the change for one that is new, gone or different. */
function listChanges(
  before: [name: string, value: string][],
  after: [name: string, value: string][],
  describe: (action: Action, name: string) => Difference,
): Difference[] {
  const byName = (list: [string, string][]): Map<string, string> =>
    new Map(
      Array.from(
        groupBy(list, ([name]) => name),
        ([name, group]) => [name, group.join()],
      ),
    );
  const [old, now] = [byName(before), byName(after)];
  return differingKeys(old, now).map((name) =>
    describe(old.has(name) ? (now.has(name) ? 'changed' : 'removed') : 'added', name),
  );
}

function powerList(module: Module): [string, string][] {
  const files = new Map(Array.from(module.files, ([path, { file }]) => [path, file]));
  const [listed] = powersOf({ modules: [module] }, files, installedComponents([module], files));
  return (listed?.powers ?? []).map(({ name, command }) => [name, command.replaceAll(`/${module.code}/`, '/')]);
}

function otherChanges(before: Release, after: Release): Difference[] {
  const compared = (
    listOf: (module: Module) => [string, string][],
    describe: Parameters<typeof listChanges>[2],
  ): Difference[] => listChanges(listOf(before.module), listOf(after.module), describe);
  const rulesOf = ({ components = [] }: Module): [string, string][] =>
    components.flatMap(({ kind, name }): [string, string][] => (kind === 'rule' ? [[`rule ${name}`, '']] : []));
  const files = differingKeys(before.hashesOf(), after.hashesOf());
  return [
    ...compared(rulesOf, (action, name) => (action === 'removed' ? breaking : harmless)(action, name)),
    // Users count on a hook or a server. A prompt's grant or shell block is only its means.
    ...compared(powerList, (action, name) =>
      action === 'removed'
        ? (/^(hook|MCP server) /.test(name) ? breaking : harmless)(action, name)
        : harmless(action, name, 'users have to approve it'),
    ),
    ...compared(({ dependencies }) => dependencies.map(({ code, range }) => [`dependency ${code}`, range]), harmless),
    ...(files.length > 0 ? [harmless('changed', 'other files', shortList(files))] : []),
  ];
}

/** `after` is undefined if the module is gone. */
export function releaseChanges(before: Module, after: Module | undefined): ReleaseChange[] {
  if (!after) return [{ module: before.code, ...breaking('removed', `module ${before.code}`) }];
  const [old, now] = [releaseOf(before), releaseOf(after)];
  const differences = [...itemChanges(old, now), ...questionChanges(before, after), ...otherChanges(old, now)];
  return differences.map((difference) => ({ module: after.code, ...difference }));
}
