import { isListedAs, isNamed, isShim, wholeFolderOf } from '../../model/items.ts';
import type { Module } from '../../model/module.ts';
import type { LinkedItem, Program, Reference } from '../../model/program.ts';
import { groupBy, unique, unlessEmpty } from '../../support/base/collections.ts';
import { type Diagnostic, fail, problem } from '../../support/base/diagnostics.ts';
import { ancestorsOf, isLicence } from '../../support/base/paths.ts';
import { didYouMean, shortList } from '../../support/base/text.ts';
import { companionFinder } from './companions.ts';

/** The items that a user means by `dev`, `bmm:dev`, `bmad-agent-bmm-dev` or a path. */
export function itemsNamed(name: string, items: LinkedItem[]): LinkedItem[] {
  const found = items.filter((item) => isNamed(item, name));
  if (found.length > 0) return found;
  const names = unique(items.map(({ item }) => item.name));
  const longer = names.find((other) => other.endsWith(`-${name}`));
  const hint = didYouMean(longer ?? name, names) ?? `There are: ${shortList(names) || 'none'}.`;
  return fail('ITEM_UNKNOWN', `There is no item "${name}".`, { hint });
}

/** Each file reached, with the step that first led to it; a root has none. Nearest first. */
export type Reached = Map<string, Reference | undefined>;

/** The part of a program that says what refers to what. */
export type Linked = Pick<Program, 'items' | 'files' | 'references'>;

/** Returns a function that gives the outermost folder which ships whole with a file, or else the file itself. */
export function unitFinder(items: LinkedItem[]): (path: string) => string {
  const whole = new Set(items.flatMap(({ item }) => wholeFolderOf(item) ?? []));
  return (path) => ancestorsOf(path).findLast((folder) => whole.has(folder)) ?? path;
}

/**
 * Indexes a program once, and returns a function that finds all files reachable from some roots through the references
 * that `follows` accepts.
 */
export function reacherOf(
  program: Linked,
  follows: (reference: Reference) => boolean = () => true,
): (roots: string[]) => Reached {
  const outgoing = groupBy(program.references.filter(follows), ({ from }) => from);
  const unitOf = unitFinder(program.items);
  const units = groupBy(program.files.keys(), unitOf);

  return (roots) => {
    const reached: Reached = new Map(roots.map((root) => [root, undefined]));
    const opened = new Set<string>();
    for (const from of reached.keys()) {
      const unit = unitOf(from);
      const neighbours = opened.has(unit) ? [] : (units.get(unit) ?? []).map((to) => ({ from, to }));
      opened.add(unit);
      for (const step of [...(outgoing.get(from) ?? []), ...neighbours]) {
        if (!reached.has(step.to)) reached.set(step.to, step);
      }
    }
    return reached;
  };
}

/**
 * Like `reacherOf`, for an output that leaves the other files behind: each script also brings its companions.
 * A companion's own references are not followed, since a README beside a script may name every item.
 */
export function collectorOf(program: Linked): (roots: string[]) => Reached {
  const reach = reacherOf(program);
  const companionsOf = companionFinder(program);
  return (roots) => {
    const reached = reach(roots);
    for (const from of reached.keys()) {
      for (const to of companionsOf(from)) if (!reached.has(to)) reached.set(to, { from, to });
    }
    return reached;
  };
}

/** The steps from a root to `path`. */
export function chainTo(path: string, reached: Reached): Reference[] {
  const chain: Reference[] = [];
  for (let step = reached.get(path); step; step = reached.get(step.from)) chain.unshift(step);
  return chain;
}

/** The program with only the files that `isKept` accepts, and the items and references among them. */
export function narrow(program: Program, isKept: (path: string) => boolean, reason: string): Program {
  const kept = new Set([...program.files.keys()].filter(isKept));
  const keeps = (path: string): boolean => kept.has(path);
  const modules = new Map(
    program.modules.map((module) => {
      const dropped = [...module.files].filter(([path]) => !keeps(path));
      const narrowed = {
        ...module,
        items: module.items.filter(({ path }) => keeps(path)),
        components: module.components && unlessEmpty(module.components.filter(({ path }) => keeps(path))),
        files: new Map([...module.files].filter(([path]) => keeps(path))),
        omitted: [...module.omitted, ...dropped.map(([, { source }]) => ({ source, reason }))],
        roster: module.roster.filter(
          (entry) => !module.items.some((item) => isListedAs(item.name, entry) && !keeps(item.path)),
        ),
      };
      return [module, narrowed];
    }),
  );
  const narrowedOf = (module: Module): Module => modules.get(module) ?? module;
  const gone = program.items.filter(({ item }) => !keeps(item.path)).map(({ item }) => item);
  return {
    ...program,
    modules: [...modules.values()],
    items: program.items
      .filter(({ item }) => keeps(item.path))
      .map(({ module, item }) => ({ module: narrowedOf(module), item })),
    files: new Map(
      [...program.files]
        .filter(([path]) => keeps(path))
        .map(([path, entry]) => [path, { ...entry, module: narrowedOf(entry.module) }]),
    ),
    references: program.references.filter(({ from, to }) => keeps(from) && keeps(to)),
    deadReferences: program.deadReferences.filter(({ from }) => keeps(from)),
    leftOut: [...program.leftOut, ...gone],
  };
}

/** Tree-shaking: the named items, and all that they reach. */
export function keepOnly(program: Program, names: string[]): Program {
  const roots = names.flatMap((name) => itemsNamed(name, program.items)).map(({ item }) => item.path);
  const reached = collectorOf(program)(roots);
  return narrow(program, (path) => reached.has(path), '--only does not reach it');
}

/** Shims forward a retired skill name to its successor. Each takes up room in a tool's listing. */
export function withoutShims(program: Program): Program {
  const shims = new Set(program.items.flatMap(({ item }) => (isShim(item) && wholeFolderOf(item)) || []));
  if (shims.size === 0) return program;
  return narrow(program, (path) => !ancestorsOf(path).some((folder) => shims.has(folder)), 'it is a shim; see --shims');
}

/**
 * The references that can add to a selection. One between plain packages of two sources cannot: the names may match by
 * chance, and a git source's unselected items are mostly not read.
 */
function selectingReferences({ files, references }: Program, sources: Map<string, string>): Reference[] {
  const plainSourceOf = (path: string): string | undefined => {
    const module = files.get(path)?.module;
    return module?.form === 'plain' ? sources.get(module.code) : undefined;
  };
  return references.filter(({ from, to }) => {
    const [start, end] = [plainSourceOf(from), plainSourceOf(to)];
    return start === undefined || end === undefined || start === end;
  });
}

/**
 * Keeps only the selected items, and all that they reach, in each module that has a selection. `selections` and
 * `sources` are by module code.
 */
export function keepSelected(
  program: Program,
  nameable: LinkedItem[],
  selections: Map<string, string[]>,
  sources: Map<string, string>,
): Program {
  if (selections.size === 0) return program;
  const isSelected = (linked: LinkedItem): boolean =>
    selections.get(linked.module.code)?.some((name) => isNamed(linked, name)) ?? true;
  const collect = collectorOf({ ...program, references: selectingReferences(program, sources) });
  const reached = collect(nameable.filter(isSelected).map(({ item }) => item.path));
  const isKept = (path: string): boolean =>
    reached.has(path) || isLicence(path) || !selections.has(program.files.get(path)?.module.code ?? '');
  return narrow(program, isKept, '--skill does not reach it');
}

/** Removes the excluded items and their folders, and warns if a remaining item refers to one. */
export function withoutExcluded(
  program: Program,
  nameable: LinkedItem[],
  exclusions: Map<string, string[]>,
  report: Diagnostic[],
): Program {
  if (exclusions.size === 0) return program;
  const excluded = nameable.filter((linked) =>
    exclusions.get(linked.module.code)?.some((name) => isNamed(linked, name)),
  );
  const parts = new Map(excluded.map(({ item }) => [wholeFolderOf(item) ?? item.path, item.name]));
  const excludedAt = (path: string): string | undefined =>
    parts.get([path, ...ancestorsOf(path)].find((part) => parts.has(part)) ?? '');
  const calls = program.references.filter(
    ({ from, to, mention }) => mention?.weight === 'structural' && excludedAt(to) && !excludedAt(from),
  );
  for (const [name, group] of groupBy(calls, ({ to }) => excludedAt(to) ?? '')) {
    const message = `${name} is left out, although ${shortList(unique(group.map(({ from }) => from)))} names it.`;
    report.push(problem('PROJECT_NOTICE', message, { hint: `To have it back: frostpack install --skill ${name}` }));
  }
  return narrow(program, (path) => excludedAt(path) === undefined, '--exclude leaves it out');
}
