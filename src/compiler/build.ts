// The compiler's last step for a project: a compilation becomes a `SharedBuild`.

import type { Build, BuildRequest, BuiltModule, BuiltSource, CompiledBuild, SharedBuild } from '../model/build.ts';
import type { Compilation, LoadedSource, Resolution } from '../model/compilation.ts';
import { commandOf, isCommand, isSubagent, listingOf, needsCore, personaOf } from '../model/items.ts';
import type { Module } from '../model/module.ts';
import { foldersBySkill } from '../model/patches.ts';
import type { Program } from '../model/program.ts';
import type { CompileRequest } from '../model/request.ts';
import { narrowedTo, takenBy } from '../model/request.ts';
import type { Spec } from '../model/spec.ts';
import { isRemote, isSameSource } from '../model/spec.ts';
import { formerIntegrities, moduleIntegrity } from '../model/stored/integrity.ts';
import { groupBy, mapValues, memoize, own, sortedUnique, unique } from '../support/base/collections.ts';
import { failOnErrors } from '../support/base/diagnostics.ts';
import { topOf } from '../support/base/paths.ts';
import { builtinFolder } from '../support/disk/own-package.ts';
import { rareFields } from '../support/syntax/frontmatter.ts';
import { actionOf } from '../support/syntax/patch.ts';
import { approvalScope } from './approval.ts';
import { compile } from './compile.ts';
import { answered } from './configure.ts';
import { configurableOf } from './emit/project/config.ts';
import { itemsListedFor } from './emit/project/manifests.ts';
import { emitUnconfigured } from './emit/project/project.ts';
import { ruleCostOf } from './emit/tools/rules.ts';
import type { Host } from './host.ts';
import { inputsOf } from './inputs.ts';
import { movedPaths } from './link/successors.ts';
import { codesTaken } from './resolve/named.ts';
import { selectionOf } from './stored-selection.ts';

/** The sources that supply a module or a method plugin. */
const usedSources = ({ chosen, plugins }: Resolution): LoadedSource[] =>
  unique([...chosen, ...plugins].map(({ source }) => source));

function builtSource(source: LoadedSource, request: CompileRequest, { resolution, program }: Compilation): BuiltSource {
  const { spec, resolved, integrity } = source;
  const chosen = resolution.chosen.filter((candidate) => candidate.source === source);
  const plugins = sortedUnique(resolution.plugins.flatMap((plugin) => (plugin.source === source ? plugin.id : [])));
  const selection = selectionOf(source, chosen, request, program.renames);
  const asDeclared = { ...source, request: { spec, select: selection.declared.skills } };
  return {
    spec,
    resolved,
    integrity,
    trust: source.request.trust ?? chosen.find(({ trust }) => trust)?.trust,
    plugins,
    hasOtherPlugins: source.plugins.length > plugins.length,
    ...selection,
    implied: codesTaken(asDeclared, takenBy(selection.declared)),
    wasPinned: source.request.pin !== undefined,
    isNamed: resolution.named.includes(source) && !source.request.isForOneModule,
  };
}

/** How much of a git source is read for a selection varies, so the lock hashes only the files that are installed. */
function hashedPartOf(module: Module, { spec, select }: BuiltSource, program: Program): Module {
  if (spec.kind !== 'git' || !narrowedTo(select)) return module;
  return { ...module, files: new Map([...module.files].filter(([path]) => program.files.has(path))) };
}

const INVOCABLE = 'user-invocable';

/** Every item of a BMAD module is offered as a skill. */
function commandsIn({ items, files }: Program): Build['commands'] {
  return items.flatMap(({ module, item }) => {
    const name = commandOf(item);
    const isSkill = module.form !== 'plain' || item.kind === 'skill';
    const form = isSkill ? 'skill' : isSubagent(item) ? 'subagent' : 'command';
    const file = files.get(item.path)?.file;
    const isHidden = file && item.kind === 'skill' && rareFields(file, [INVOCABLE])[INVOCABLE] === false;
    const path = isCommand(item) ? item.commandPath?.replace(/\.md$/, '') : undefined;
    const nested = path && /[/.]/.test(path) ? { nestedName: path.replaceAll('/', ':') } : {};
    return name
      ? [{ name, isAgent: personaOf(item) !== undefined, form, ...(isHidden && { isHidden }), ...nested }]
      : [];
  });
}

/** Fails if the compilation has errors. */
function sharedBuild(request: BuildRequest, compilation: Compilation, host: Host): SharedBuild {
  const { program, resolution, diagnostics } = compilation;
  failOnErrors(diagnostics);
  const checksLock = request.plugins?.frozen || request.hasFormerApprovals;
  const output = emitUnconfigured(program, request);
  const sourceOf = memoize((source: LoadedSource) => builtSource(source, request, compilation));
  const patches = groupBy(
    program.patches,
    ({ target = '', file }) =>
      program.files.get(target)?.module.code ?? (actionOf(file) === 'adds' ? topOf(target) : ''),
  );
  const modules = resolution.chosen.map((candidate): BuiltModule => {
    const { module, source } = candidate;
    const { code, version, form, notes, formerNames } = module;
    return {
      code,
      version,
      form,
      notes,
      formerNames,
      source: sourceOf(source),
      isIndirect: resolution.indirect.includes(code),
      needsCore: needsCore(module),
      integrity: moduleIntegrity(hashedPartOf(module, sourceOf(source), program)),
      formerIntegrities: checksLock && !source.integrity ? formerIntegrities(module) : undefined,
      approval: request.approved?.includes(code) ? approvalScope(candidate, compilation, output, request) : undefined,
      renamed: own(program.renames, code),
      patches: patches.get(code) ?? [],
    };
  });
  const codesFrom = (spec: Spec): string[] =>
    modules.flatMap(({ code, source, isIndirect }) => (isSameSource(spec, source.spec) && !isIndirect ? code : []));
  const used = usedSources(resolution);
  const configurable = configurableOf(program);
  const folders = Array.from(foldersBySkill(program.items));
  return {
    output,
    configurable,
    settingsHash: answered(configurable, request.answers).settingsHash,
    sources: used.map(sourceOf),
    hasUnusedSources: resolution.named.some((source) => !used.includes(source)),
    modules,
    lookedUp: mapValues(resolution.lookedUp ?? {}, ({ spec, code }) => (code ? [code] : codesFrom(spec))),
    shims: compilation.shims,
    plugins: compilation.plugins.registry.locked,
    successors: program.successors,
    movedPaths: movedPaths(program.items),
    customizable: new Map(folders.map(([name, folder]) => [name, program.files.has(`${folder}/customize.toml`)])),
    items: itemsListedFor(program),
    commands: commandsIn(program),
    descriptionCharacters: listingOf(program.items).length,
    rules: ruleCostOf(program),
    inputs: inputsOf(compilation, host).used,
    diagnostics,
  };
}

/** Whether fetching this source again is sure to give the same version, or for git, whether one question can tell. */
function isFixed({ spec, resolved, request: { pin } }: LoadedSource, { named }: Resolution): boolean {
  if (!isRemote(spec)) return true;
  if (pin) return pin.rival === undefined;
  return (spec.kind === 'git' || spec.range === resolved) && named.some((source) => source.spec === spec);
}

/**
 * Compiles a request to a build. `inspect` sees the program first, and may throw a more helpful error than the
 * compile's own.
 */
export async function compileBuild(
  request: BuildRequest,
  host: Host,
  inspect?: (program: Program) => void,
): Promise<CompiledBuild> {
  const compilation = await compile(request, host);
  const { program, resolution, plugins } = compilation;
  inspect?.(program);
  const { versions, channel } = request.requirements;
  const sources = unique([...resolution.named, ...usedSources(resolution)]);
  const shared = sharedBuild(request, compilation, host);
  const hasUnusedRepository = resolution.named.some(
    (source) => source.spec.kind === 'git' && !usedSources(resolution).includes(source),
  );
  return {
    shared,
    isRepeatable:
      !hasUnusedRepository &&
      !versions &&
      !channel &&
      !resolution.lookedUp &&
      sources.every((source) => isFixed(source, resolution)),
    folders: sources.flatMap(({ spec }) => (spec.kind === 'path' ? spec.path : [])),
    remoteFiles: resolution.chosen.flatMap(({ module, source }) =>
      isRemote(source.spec) ? Array.from(module.files.values(), ({ file }) => file) : [],
    ),
    hasLocalPlugins: plugins.discovery.found.some(({ location }) => location !== builtinFolder()),
  };
}
