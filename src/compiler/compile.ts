// Runs the compiler's phases in order. Every command that needs a `Program` gets it here.

import { checkAnswerKeys } from '../model/answers.ts';
import type { Compilation, Resolution } from '../model/compilation.ts';
import { givenNames, renamedTo } from '../model/given-names.ts';
import { isShim, isSkillEntry, itemsOf, selectableOf } from '../model/items.ts';
import type { Module } from '../model/module.ts';
import type { Renames } from '../model/program.ts';
import type { CompileRequest, SourceRequest } from '../model/request.ts';
import { narrowedTo } from '../model/request.ts';
import { identityOf } from '../model/spec.ts';
import { append, once, own } from '../support/base/collections.ts';
import type { Diagnostic } from '../support/base/diagnostics.ts';
import { folderOf, nameOf } from '../support/base/paths.ts';
import { isLater } from '../support/base/semver.ts';
import { budgetProblems } from './check/budgets.ts';
import { costsOf } from './check/costs.ts';
import { pluginNotices, removalProblems } from './check/packages.ts';
import { applyPolicy } from './check/policy.ts';
import { rootModulesOf, supportingSources, withoutOthersFaults } from './check/root-modules.ts';
import { checkProgram } from './check/rules.ts';
import { secretProblems } from './check/secrets.ts';
import { checkPicked, unknownItems } from './check/selection.ts';
import { unsignedProblems } from './check/signed.ts';
import { pluginTextProblems } from './check/text.ts';
import {
  emptyModuleProblems,
  installNotices,
  readErrorProblems,
  renameNotices,
  withoutReferencesToUnread,
} from './check/wholeness.ts';
import { withPatchedDescriptions } from './emit/project/modules.ts';
import { fetching, type Host } from './host.ts';
import { combineAnswers } from './link/answers.ts';
import { type LinkOptions, link } from './link/link.ts';
import { itemsNamed } from './link/reach.ts';
import { resolveSettings } from './link/settings.ts';
import { deadCitations } from './methods/citations.ts';
import { activeInputs, loadPlugins, withMethods } from './methods/methods.ts';
import { pluginProblems } from './methods/problems.ts';
import { withAnsweredAgents } from './read/answered.ts';
import { AGENT_SUFFIX } from './read/items/agent-yaml.ts';
import { readOverrides } from './read/override.ts';
import { withSupportFiles } from './read/support-files.ts';
import { resolveModules } from './resolve/resolve.ts';
import { readBuiltin } from './sources/builtin.ts';

/**
 * After one of these errors an item or a module is missing, so checks for mistyped names and answers would give false
 * errors.
 */
const LOSSES = ['SYNTAX', 'INVALID_FIELD', 'MODULE_MISSING'];

const isGivenName = (name: string, renames?: Renames): boolean => renamedTo(name, givenNames(renames)) !== undefined;

/** Reports mistyped answer keys and item names, which would otherwise be ignored silently. */
function checkNames(
  { answers, renames, requirements: { picked = [] } }: CompileRequest,
  { chosen, named }: Resolution,
  report: Diagnostic[],
): void {
  const modules = chosen.map(({ module }) => module);
  // Skip a module with an unreadable agent: that agent may ask the question, and it is reported separately.
  const lacksAgent = (code: string): boolean =>
    chosen.some(
      ({ module, readErrors }) => module.code === code && readErrors.some(({ source }) => AGENT_SUFFIX.test(source)),
    );
  const checkable = Object.entries(answers.given ?? {}).filter(([code]) => !lacksAgent(code));
  checkAnswerKeys(modules, Object.fromEntries(checkable), report);
  const items = selectableOf([...named.flatMap((source) => source.modules.map(({ module }) => module)), ...modules]);
  for (const name of picked) if (name !== '*' && !isGivenName(name, renames)) checkPicked(name, items, named);
  append(
    report,
    named.flatMap((source) => unknownItems(source, renames)),
  );
}

/** The items to keep, and those to leave out, of each module whose source has a selection. */
function selectionsOf(
  { chosen }: Resolution,
  only?: string[],
): Pick<LinkOptions, 'selections' | 'exclusions' | 'positions' | 'sources'> {
  const byCode = (listOf: (request: SourceRequest) => string[] | undefined): Map<string, string[]> =>
    new Map(
      chosen.flatMap(({ module, source }) => {
        const names = listOf(source.request);
        return names ? [[module.code, names]] : [];
      }),
    );
  return {
    selections: byCode(({ select }) => only ?? narrowedTo(select)),
    positions: new Map(chosen.map(({ module, source }) => [module.code, source.request.position])),
    sources: new Map(chosen.map(({ module, source }) => [module.code, identityOf(source.spec)])),
    exclusions: byCode(({ exclude }) => exclude),
  };
}

/** An upgrade that turns an installed skill into a shim keeps the shims, so that the names which people know go on working. */
function keepsShims(
  { shims, lockedVersions, installedFiles = [] }: CompileRequest,
  modules: Module[],
): boolean | undefined {
  if (shims !== undefined) return shims || undefined;
  const installed = new Set(installedFiles.filter(isSkillEntry).map((path) => nameOf(folderOf(path))));
  const upgraded = modules.filter(({ code, version }) => isLater(version, own(lockedVersions, code)));
  return itemsOf(upgraded).some(({ item }) => isShim(item) && installed.has(item.name)) || undefined;
}

export async function compile(request: CompileRequest, given: Host): Promise<Compilation> {
  const { renames, installedFiles, patches, policy, sourcePolicy } = request;
  const isInstall = policy.audience === 'installer';
  const onDemand = isInstall && !request.only?.length ? { approved: request.approved ?? [] } : undefined;
  const host = { ...given, sourcePolicy, audience: policy.audience, onDemand, renames };
  const report = [...(request.notices ?? [])];

  // Sources, read and resolve. A source is fetched and read when resolving turns out to need it.
  const resolution = await fetching(host, () => resolveModules(request.requirements, host, report));
  append(report, readErrorProblems(resolution, request));
  append(report, emptyModuleProblems(resolution, request));
  append(report, removalProblems(resolution, request));
  // What an author checks or publishes has to work once it is approved, so it always has its support files.
  const isOn = ({ code }: Module): boolean => !isInstall || (request.approved?.includes(code) ?? false);
  const modules = resolution.chosen.map(({ module }) => (isOn(module) ? withSupportFiles(module) : module));
  const isWhole = !report.some(({ code }) => LOSSES.includes(code));

  // Link.
  if (isWhole) checkNames(request, resolution, report);
  const answers = combineAnswers(modules, request.answers);
  const shims = keepsShims(request, modules);
  const only = isWhole ? request.only : undefined;
  for (const name of (isInstall && only) || [])
    if (!isGivenName(name, renames)) itemsNamed(name, selectableOf(modules));
  const ownCore = once(() => readBuiltin('core', host).files);
  const overrides = readOverrides(request.overrides, report);
  // In a project, `--only` becomes the selection of every source.
  const picks = isInstall ? selectionsOf(resolution, only) : { ...selectionsOf(resolution), only };
  const choices = { ...picks, shims, renames, installedFiles };
  // The settings for agents' text. Errors are dropped here, because linking resolves the settings again and reports
  // them.
  const settings = once(() => resolveSettings(modules, answers, []));
  const linked = link(
    withAnsweredAgents(modules, settings, report),
    { ...answers, ...choices, overrides, patches, ownCore, audience: policy.audience },
    report,
  );

  // Methods.
  const plugins = loadPlugins(request, resolution, linked, ownCore, host);
  append(report, pluginProblems(plugins, request, host));
  const program = withPatchedDescriptions(withMethods(linked, plugins));

  // Check.
  append(report, checkProgram(isInstall ? linked : withoutReferencesToUnread(linked, resolution)));
  if (isWhole) append(report, deadCitations(linked, plugins.registry));
  append(report, pluginTextProblems(linked, activeInputs(plugins.registry)));
  if (policy.audience === 'author') append(report, secretProblems(linked, resolution));
  const rootModules = rootModulesOf(program, resolution, request);
  const costs = request.budgets && (await costsOf(program, rootModules, request.budgets));
  append(report, budgetProblems(costs ?? [], request.budgets ?? {}));
  const notices = isInstall
    ? [
        ...renameNotices(program, renames),
        ...installNotices(program, resolution, host.cwd, request.approved),
        ...pluginNotices(program, resolution),
      ]
    : [];

  return {
    program,
    resolution,
    rootModules,
    answers,
    only,
    shims,
    plugins,
    costs,
    diagnostics: [
      ...applyPolicy(withoutOthersFaults(report, supportingSources(resolution, request)), policy),
      ...unsignedProblems(resolution, sourcePolicy),
      ...notices,
    ],
  };
}
