import { givenNames } from '../../model/given-names.ts';
import { commandOf, itemsOf, locateInDescriptor, locateInModule, selectableOf } from '../../model/items.ts';
import type { Module } from '../../model/module.ts';
import type { LinkedFile, LinkedItem, Override, Program, SettingsInput } from '../../model/program.ts';
import { groupBy } from '../../support/base/collections.ts';
import { type Diagnostic, problem } from '../../support/base/diagnostics.ts';
import { type FileMap, hashOf } from '../../support/base/files.ts';
import { borrowFiles } from './borrow.ts';
import { applyModuleOverrides } from './custom.ts';
import { reachedDeadReferences } from './judged.ts';
import { layoutOf } from './layout.ts';
import { assignNames, type NameOptions } from './names.ts';
import { applyOverrides } from './overrides.ts';
import { linkPatches } from './patches.ts';
import { keepOnly, keepSelected, withoutExcluded, withoutShims } from './reach.ts';
import { linkReferences } from './references.ts';
import { resolveSettings } from './settings.ts';
import { successorsIn } from './successors.ts';

export interface LinkOptions extends SettingsInput, NameOptions {
  /** The items to leave out, by code. */
  exclusions?: Map<string, string[]>;
  /** The source of each module, by code. */
  sources?: Map<string, string>;
  /** The files of our own core. */
  ownCore: () => FileMap;
  overrides?: Map<string, Override>;
  patches?: FileMap;
  only?: string[];
  shims?: boolean;
}

function filesOf(modules: Module[], report: Diagnostic[]): Map<string, LinkedFile> {
  const files = new Map<string, LinkedFile>();
  for (const module of modules) {
    for (const [path, entry] of module.files) {
      const taken = files.get(path);
      if (!taken) files.set(path, { ...entry, module });
      else if (hashOf(taken.file) !== hashOf(entry.file)) {
        const message = `${taken.source} and ${entry.source} would both be installed as ${path}.`;
        report.push(problem('NAME_CLASH', message, { file: entry.source, line: 1 }));
      }
    }
  }
  return files;
}

function reportClashes({ items, modules }: Program, report: Diagnostic[]): void {
  const sourceOf = ({ module, item }: LinkedItem): string => locateInModule(module, item.path).file;
  // A real skill may share a launcher's name, because the skill then replaces the launcher.
  const keyOf = ({ item }: LinkedItem): string => `${item.kind === 'skill'} ${commandOf(item)}`;
  const offered = items.filter(({ item }) => commandOf(item));
  for (const [first, second] of groupBy(offered, keyOf).values()) {
    if (!first || !second) continue;
    const both = [first, second].map((each) => `${sourceOf(each)} (${each.module.code})`).join(' and ');
    const hint = `Leave one of the modules out with --modules, or if it is installed, run \`frostpack uninstall ${first.module.code}\`.`;
    const at = {
      ...locateInModule(second.module, second.item.path),
      hint: first.module === second.module ? undefined : hint,
    };
    report.push(problem('NAME_CLASH', `${both} are both called "${commandOf(first.item)}".`, at));
  }
  const rosters = modules.flatMap((module) => module.roster.map((entry) => ({ module, entry })));
  for (const [code, [first, second]] of groupBy(rosters, ({ entry }) => entry.code)) {
    if (!first || !second) continue;
    const at = locateInDescriptor(second.module, second.entry.line);
    const both = `The modules ${first.module.code} and ${second.module.code} both declare the agent "${code}".`;
    report.push(
      first.module === second.module
        ? problem('READ_LENIENTLY', `The agent "${code}" is listed twice.`, at)
        : problem('NAME_CLASH', both, at),
    );
  }
}

/** Joins modules, already chosen and in order, into one program. */
export function link(chosen: Module[], options: LinkOptions, report: Diagnostic[]): Program {
  const named = assignNames(chosen, options, report);
  const customised = applyModuleOverrides(named.modules, options.audience, report);
  const modules = borrowFiles(applyOverrides(customised, options.overrides ?? new Map(), report), options.ownCore);
  const items = itemsOf(modules);
  const files = filesOf(modules, report);
  const successors = successorsIn(modules);
  const whole: Program = {
    modules,
    items,
    files,
    settings: resolveSettings(modules, options, report),
    ...linkReferences(modules, items, layoutOf(files, items)),
    leftOut: [],
    renames: named.renames,
    successors,
    patches: linkPatches(options.patches ?? new Map(), { items, files, successors }),
    generated: new Map(),
  };
  const judged = { ...whole, deadReferences: reachedDeadReferences(whole) };
  // Items can be selected by their installed name and, until the lock has recorded a rename, by their original name
  // too.
  const isLockedRename = ({ module, item }: LinkedItem): boolean =>
    givenNames(options.renames, [module.code]).some(({ original }) => original === item.name);
  const nameable = [...selectableOf(chosen).filter((linked) => !isLockedRename(linked)), ...items];
  const remaining = withoutExcluded(judged, nameable, options.exclusions ?? new Map(), report);
  const selected = keepSelected(remaining, nameable, options.selections ?? new Map(), options.sources ?? new Map());
  const offered = options.shims ? selected : withoutShims(selected);
  const program = options.only?.length ? keepOnly(offered, options.only) : offered;
  reportClashes(program, report);
  return program;
}
