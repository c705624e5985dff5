import type { Contents, ModuleReading, PluginSource } from '../../model/compilation.ts';
import { isNamed, itemsOf } from '../../model/items.ts';
import { BMAD } from '../../model/layout.ts';
import { PLUGIN_FILE } from '../../model/methods.ts';
import type { Module } from '../../model/module.ts';
import type { SourceRequest } from '../../model/request.ts';
import { type Diagnostic, isError } from '../../support/base/diagnostics.ts';
import { isLitter } from '../../support/base/litter.ts';
import { folderOf, isInside, isLicence, joinPath, nameOf, relativeTo } from '../../support/base/paths.ts';
import { type SourceTree, subtree } from '../../support/base/source-tree.ts';
import { slug } from '../../support/base/text.ts';
import { textAt, valueAt } from '../../support/syntax/schema.ts';
import { peekYaml } from '../../support/syntax/yaml.ts';
import { readFocused } from './focus.ts';
import { presentName } from './formats/marketplace.ts';
import { CLAUDE_PLUGIN } from './formats/plugins.ts';
import { withKnownCodes } from './locate/codes.ts';
import { outsideDotFolders, textIn } from './locate/content-paths.ts';
import type { SourceIndex } from './locate/plain.ts';
import type { ModuleRoot } from './locate/root.ts';
import { findRoots, indexSource } from './locate/roots.ts';
import { secrecyOf } from './locate/shipping.ts';
import { readModule } from './module.ts';
import { findUnselected } from './unselected.ts';
import type { RootReading } from './untaken-parts.ts';

const callsSharedScripts = (module: Module): boolean =>
  [...module.files.values()].some(({ mentions }) => mentions.some(({ text }) => text.includes(`${BMAD}/scripts/`)));

/**
 * Adds the `scripts` folder that lies beside the modules. It belongs to no module, but their skills call it as
 * `_bmad/scripts`.
 */
function addSharedScripts(tree: SourceTree, root: ModuleRoot, module: Module): void {
  const folder = joinPath(folderOf(root.folder), 'scripts');
  if (root.folder === '') return;
  for (const [path, file] of tree.files) {
    if (!isInside(path, folder) || isLitter(path)) continue;
    const source = joinPath(tree.label, path);
    const name = relativeTo(path, folder);
    const reason = /^tests?\/|(^|\/)\./.test(name)
      ? 'it tests the shared scripts, or is hidden'
      : secrecyOf(path, file);
    if (reason) module.omitted.push({ source, reason });
    else module.files.set(`scripts/${name}`, { source, file, mentions: [] });
  }
}

function findPlugins({ tree, paths }: SourceIndex): PluginSource[] {
  return outsideDotFolders(paths.filter((path) => nameOf(path) === PLUGIN_FILE)).flatMap((path) => {
    const own = subtree(tree, folderOf(path));
    const manifest = valueAt(peekYaml(textIn(tree, path)), ['plugin']);
    // Other tools have a plugin.yaml too.
    return manifest === undefined ? [] : [{ id: textAt(manifest, 'id') || own.name, tree: own }];
  });
}

/** Whether a module has anything to give. One with a descriptor may be all settings, files or dependencies. */
function givesSomething({ module, readErrors }: ModuleReading): boolean {
  const { items, components, descriptor, variables, dependencies, roster, files, code } = module;
  const bringsOthers = module.packages !== undefined || dependencies.some((each) => each.marketplace !== undefined);
  if (items.length > 0 || components || bringsOthers || readErrors.some(({ item }) => item)) return true;
  const hasFiles = [...files.keys()].some((path) => !isLicence(path) && !/^[^/]+\/readme[^/]*$/i.test(path));
  return (
    descriptor !== undefined &&
    (hasFiles || code === 'core' || variables.length + dependencies.length + roster.length > 0)
  );
}

export interface ReadingChoices extends Pick<SourceRequest, 'select' | 'knownCodes'> {
  /** Present if the items that `select` does not reach need not be read, unless the source has an `approved` module. */
  focus?: { approved: string[] };
}

const hasItems = ({ plain }: ModuleRoot): boolean =>
  plain !== undefined && plain.skills.length + plain.subagents.length + plain.commands.size > 0;

const holdsAll = (readings: RootReading[], names: string[]): boolean => {
  const items = itemsOf(readings.map(({ module }) => module));
  return names.every((name) => items.some((item) => isNamed(item, name)));
};

interface SourceLayout {
  index: SourceIndex;
  roots: ModuleRoot[];
  diagnostics: Diagnostic[];
}

/**
 * Finds where a source's modules lie. A marketplace other than Claude Code's is ignored if the project's lock has the
 * source as one package and none of the marketplace's plugins, so that the locked module can still be installed.
 */
function layoutOf(tree: SourceTree, select: string[] | undefined, knownCodes: string[]): SourceLayout {
  const diagnostics: Diagnostic[] = [];
  const index = indexSource(tree, select, diagnostics);
  const listed = findRoots(index, diagnostics);
  if (knownCodes.length === 0) return { index, diagnostics, roots: listed };

  const coded = (roots: ModuleRoot[]): ModuleRoot[] => withKnownCodes(tree, roots, knownCodes);
  const isKnown = (roots: ModuleRoot[]): boolean => roots.some(({ fallback }) => knownCodes.includes(fallback.code));
  const isOtherTools = (index.marketplace?.format ?? CLAUDE_PLUGIN) !== CLAUDE_PLUGIN;
  if (isOtherTools && !isKnown(coded(listed))) {
    const unlisted = { ...index, marketplace: undefined };
    const report: Diagnostic[] = [];
    const roots = coded(findRoots(unlisted, report));
    if (isKnown(roots)) return { index: unlisted, diagnostics: report, roots };
  }
  // A source's only plugin may have been locked as the whole source.
  return { index, diagnostics, roots: withKnownCodes(tree, listed, knownCodes, listed.length === 1 ? [''] : []) };
}

/** Reads every module of a source that is not a pack, and finds its plugins. */
export function readModules(tree: SourceTree, choices: ReadingChoices = {}): Contents {
  const { select, knownCodes = [], focus } = choices;
  const { index, roots, diagnostics } = layoutOf(tree, select, knownCodes);
  const read = (root: ModuleRoot, whole?: ModuleRoot): RootReading => {
    const reading = readModule(index, root, roots);
    // Keep a module with a broken descriptor selectable, so that its errors are reported when it is chosen.
    const isEmpty = !(whole && hasItems(whole)) && !givesSomething(reading) && !reading.diagnostics.some(isError);
    return { root, ...reading, isEmpty };
  };
  const isFocused = focus && !roots.some(({ fallback }) => focus.approved.includes(fallback.code));
  const attempted = isFocused && select ? readFocused(tree, roots, select, read) : undefined;
  // A name that was not found may be a rule's, a path or a slip. Only all the items can tell.
  const focused = attempted && holdsAll(attempted, select ?? []) ? attempted : undefined;
  const all = focused ?? roots.map((root) => read(root));
  // An empty module is never taken by default, but a lock or a dependency may name it.
  const hasAnything = all.some(({ isEmpty }) => !isEmpty);
  const modules = all.filter(({ root }) => hasAnything || root.descriptor);

  const callers = modules.filter(({ module }) => module.form === undefined && callsSharedScripts(module));
  const core = modules.filter(({ module }) => module.code === 'core');
  for (const owner of callers.length > 0 && core.length > 0 ? core : callers)
    addSharedScripts(tree, owner.root, owner.module);

  const renames = index.marketplace?.renames ?? {};
  return {
    modules: modules.map(({ root: _, ...reading }) => reading),
    unselected: focused ? [] : findUnselected(index, all),
    removed: Object.keys(renames).flatMap((name) => (presentName(name, renames) === null ? slug(name) : [])),
    plugins: findPlugins(index),
    diagnostics,
  };
}
