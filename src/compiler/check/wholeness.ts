// Reports what a source holds but the project does not get. These are errors for an author, and warnings for someone
// who installs.

import type { LoadedSource, ReadError, Resolution } from '../../model/compilation.ts';
import { givenNames } from '../../model/given-names.ts';
import { isSkillEntry, locateInDescriptor } from '../../model/items.ts';
import { BMAD, installedPathIn, PROJECT_ROOT } from '../../model/layout.ts';
import type { Module } from '../../model/module.ts';
import type { Program, Renames } from '../../model/program.ts';
import type { CompileRequest } from '../../model/request.ts';
import { formatSpec } from '../../model/spec.ts';
import { METHOD, METHOD_REPOSITORY, SUCCESSORS } from '../../model/upstream.ts';
import { groupBy, own, unique } from '../../support/base/collections.ts';
import { type Diagnostic, problem } from '../../support/base/diagnostics.ts';
import { isLitter } from '../../support/base/litter.ts';
import { folderOf, isInside, isWithin, joinPath } from '../../support/base/paths.ts';
import { shortList } from '../../support/base/text.ts';

/**
 * Reports the parts of a module that cannot be read. An install skips them with a warning, unless the user named the
 * item or has it installed. An update goes on without an installed item too, and says that it goes.
 */
export function readErrorProblems({ chosen }: Resolution, request: CompileRequest): Diagnostic[] {
  const { policy, only = [], requirements, isUpdate } = request;
  const named = [...only, ...(requirements.picked ?? [])];
  const installed = new Set(request.installedFiles);
  const problemsOf = ({ source, part, item, diagnostics }: ReadError, { files }: Module): Diagnostic[] => {
    if (policy.audience === 'author' || policy.strict) return diagnostics;
    const isRemoved = item !== undefined && installed.has(item.path) && !files.has(item.path);
    if ((item && named.includes(item.name)) || (isRemoved && !isUpdate)) {
      const wayOut = `name an earlier version of its source${isRemoved ? ', or run `frostpack update` to go on without it' : ''}`;
      return diagnostics.map((each) => ({
        ...each,
        hint: `Mend it if it is yours: ${each.hint} Otherwise ${wayOut}.`,
      }));
    }
    const [first] = diagnostics;
    const consequence = isRemoved ? `, so ${item.name} is removed` : '';
    const message = `${part ? `${part} in ` : ''}${source} is left out${consequence}. ${first?.message}`;
    const hint = isRemoved
      ? 'To have it back, name the earlier version of its source, or update once it is mended.'
      : undefined;
    return [problem('LEFT_OUT', message, { file: first?.file, line: first?.line, hint })];
  };
  return chosen.flatMap(({ module, readErrors }) => readErrors.flatMap((each) => problemsOf(each, module)));
}

/** A program without its references to items that cannot be read. Their author has one error to mend, not several. */
export function withoutReferencesToUnread(program: Program, { chosen }: Resolution): Program {
  const unread = chosen.flatMap(({ readErrors }) => readErrors.flatMap(({ item }) => item ?? []));
  const isUnread = (expected: string): boolean =>
    unread.some(
      ({ name, path }) =>
        expected === `skill:${name}` || isWithin(expected, isSkillEntry(path) ? folderOf(path) : path),
    );
  return { ...program, deadReferences: program.deadReferences.filter(({ expected }) => !isUnread(expected)) };
}

/** Reports modules that hold nothing. Installing one is an error, but an author may check one. */
export function emptyModuleProblems({ chosen }: Resolution, { policy, requirements }: CompileRequest): Diagnostic[] {
  const isNeeded = (code: string): boolean =>
    requirements.installed.has(code) ||
    chosen.some(({ module }) => module.dependencies.some((each) => each.code === code));
  const empty = chosen.filter(
    ({ isEmpty, module }) => isEmpty && policy.audience === 'installer' && !isNeeded(module.code),
  );
  return empty.map(({ module }) =>
    problem('NO_MODULE', `The module "${module.code}" has nothing in it to install.`, {
      ...locateInDescriptor(module),
      hint: 'If its agents, workflows or skills lie elsewhere in the source, name that folder instead.',
    }),
  );
}

function unselectedNotices(
  { unselected = [], tree, spec, request }: LoadedSource,
  cwd: string,
  approved: string[],
): Diagnostic[] {
  const ordered = unselected
    .filter(({ comesWith = '' }) => !approved.includes(comesWith))
    .filter(({ isAvailable }) => isAvailable || !request.isForOneModule)
    .toSorted((a, b) => Number(b.isAvailable) - Number(a.isAvailable));
  const [first] = ordered;
  if (!first) return [];
  const hint = first.isAvailable
    ? `To add a ${first.isRule ? 'rule' : 'skill'}: frostpack install ${formatSpec(spec, cwd)} --skill ${first.name}`
    : undefined;
  const groups = Array.from(
    groupBy(ordered, ({ folder }) => folder),
    ([folder, group]) =>
      shortList(unique(group.map(({ name, remark }) => (remark ? `${name} (${remark})` : name)))) +
      (folder && ` in ${folder}/`),
  );
  return [problem('NOT_TAKEN', `Found in ${tree.label || '.'} and not taken: ${groups.join('; ')}.`, { hint })];
}

/** Finds calls to shared scripts that come with bmad-method's core, which the built-in core does not have. */
function lackingScripts({ files }: Program): Diagnostic[] {
  const calls = [...files.values()].flatMap(({ module, mentions }) =>
    mentions.flatMap(({ text, weight }) => {
      const path = weight === 'loose' && !text.startsWith(PROJECT_ROOT) ? undefined : installedPathIn(text);
      return path && /^scripts\/[\w-]+\.py$/.test(path) ? { module, path } : [];
    }),
  );
  const [first] = calls;
  if (!first || [...files.keys()].some((path) => isInside(path, 'scripts'))) return [];
  const callers = shortList(unique(calls.map(({ module }) => module.code)));
  const scripts = shortList(unique(calls.map(({ path }) => `${BMAD}/${path}`)));
  const supplier =
    first.module.form === 'bmod'
      ? `${METHOD_REPOSITORY} --modules ${SUCCESSORS.core}`
      : `${METHOD.source} --modules core`;
  return [
    problem('NOT_SET_UP', `${callers} calls ${scripts}, which no installed module has.`, {
      hint: `To supply it: frostpack install ${supplier}`,
    }),
  ];
}

function itemlessNotices({ modules }: Program, { chosen }: Resolution): Diagnostic[] {
  const isNeeded = (code: string): boolean =>
    modules.some(({ dependencies }) => dependencies.some((each) => each.code === code));
  return chosen
    .map(({ module }) => module)
    .filter(
      ({ code, items, components, packages, dependencies }) =>
        items.length + dependencies.length === 0 && !components && !packages && !isNeeded(code),
    )
    .map(({ code }) =>
      problem('NOT_TAKEN', `No agent, workflow or skill was found in ${code}, so it only brings files and settings.`),
    );
}

/** Information for the person installing that is no fault. `--strict` does not make these errors. */
export function installNotices(
  program: Program,
  resolution: Resolution,
  cwd: string,
  approved: string[] = [],
): Diagnostic[] {
  const sources = unique([...resolution.named, ...resolution.chosen.map(({ source }) => source)]);
  return [
    ...sources.flatMap(({ deprecation, tree }) =>
      deprecation ? problem('DEPRECATED', `${tree.label} is deprecated: ${deprecation}`) : [],
    ),
    // Only report newly named sources, not those being restored or updated.
    ...sources
      .filter((source) => resolution.named.includes(source) || !source.request.knownCodes)
      .flatMap((source) => unselectedNotices(source, cwd, approved)),
    ...itemlessNotices(program, resolution),

    ...lackingScripts(program),
  ];
}

/** One line for all the items that got another name in this compile. */
export function renameNotices({ renames, leftOut }: Program, before: Renames | undefined): Diagnostic[] {
  const absent = new Set(leftOut.map(({ name }) => name));
  const fresh = givenNames(renames).flatMap(({ code, kind, original, given }) =>
    own(own(before, code), `${kind}:${original}`) || absent.has(given)
      ? []
      : `${kind} ${original} of ${code} → ${given}`,
  );
  return fresh.length > 0 ? [problem('RENAMED', `Renamed, because the name was taken: ${shortList(fresh)}.`)] : [];
}

/** The files of a folder that are not read because git ignores them. */
export const ignoredFiles = ({ tree }: LoadedSource): Module['omitted'] =>
  [...(tree.ignored?.keys() ?? [])]
    .filter((path) => !isLitter(path))
    .map((path) => ({ source: joinPath(tree.label, path), reason: 'git ignores it' }));

/** The files of a source that no module ships and that have no recorded reason for being left out. */
export function unaccountedFiles({ tree, modules, plugins }: LoadedSource): Module['omitted'] {
  // A pack holds only files that it ships, so there is nothing to report.
  if (modules.every(({ module }) => !module.formerFiles)) return [];
  const known = new Set(
    modules.flatMap(({ module }) => [...module.files.values(), ...module.omitted].map(({ source }) => source)),
  );
  const lost = modules.flatMap(({ readErrors }) =>
    readErrors.map(({ source }) => (isSkillEntry(source) ? folderOf(source) : source)),
  );
  return [...tree.files.keys(), ...tree.refused.map(({ path }) => path)]
    .filter((path) => !isLitter(path))
    .map((path) => joinPath(tree.label, path))
    .filter((source) => !known.has(source) && !plugins.some((plugin) => isInside(source, plugin.tree.label)))
    .map((source) => ({
      source,
      reason: lost.some((each) => isWithin(source, each)) ? 'it cannot be read' : 'it lies outside every module',
    }));
}
