import { createHost, type Host } from '../compiler/host.ts';
import { isNamed } from '../model/items.ts';
import { type ChangeOptions, guarded } from '../model/options.ts';
import type { InstallResult } from '../model/results.ts';
import { installedProject, notInstalled } from '../project/locate.ts';
import { changingSources, requestFor } from '../project/manifest/request.ts';
import { checkNotNeeded, withAdditions, withoutModules } from '../project/manifest/requirements.ts';
import type { OpenProject } from '../project/open.ts';
import { leftovers } from '../project/report/drift.ts';
import { resultOf } from '../project/report/result.ts';
import { applyPlan } from '../project/sync/apply.ts';
import { fail } from '../support/base/diagnostics.ts';
import { didYouMean, nearest } from '../support/base/text.ts';
import { withLayered } from './open.ts';
import { buildFor } from './project-build.ts';
import { planChange, sync } from './sync.ts';

export interface UninstallOptions extends ChangeOptions {
  /** Modules, plugins or single items. Default: everything, the lock included. */
  modules?: string[];
}

export interface UninstallResult extends InstallResult {
  /** After everything was uninstalled: the files still under `_bmad`, which are the user's. */
  left: string[];
}

/** Returns those of `names` that mean an installed item rather than a module or a plugin. */
async function itemsAmong(names: string[], project: OpenProject, host: Host): Promise<string[]> {
  const { installed, plugins } = project.installed;
  const others = names.filter((name) => !installed.has(name) && ![...plugins.values()].flat().includes(name));
  if (others.length === 0) return [];
  const { compile } = await import('../compiler/compile.ts');
  const { program } = await compile(requestFor(project), host);
  const items = others.filter((name) => program.items.some((item) => isNamed(item, name)));
  const known = [...installed.keys(), ...program.items.map(({ item }) => item.name)];
  for (const name of others.filter((each) => !items.includes(each) && nearest(each, known)))
    fail('NOT_INSTALLED', `"${name}" is not installed.`, { hint: didYouMean(name, known) });
  return items;
}

async function removeModules(
  project: OpenProject,
  names: string[],
  options: ChangeOptions,
  host: Host,
): Promise<UninstallResult> {
  const { root, upstream, installed, state } = project;
  if (upstream || (installed.installed.size === 0 && !project.lock && !state)) notInstalled(root);
  const items = await itemsAmong(names, project, host);
  const modules = names.filter((name) => !items.includes(name));
  const remaining = withAdditions(withoutModules(installed, modules), {
    sources: [],
    customSources: [],
    selection: { remove: items },
  });
  const isNothingLeft =
    remaining.named.length + remaining.modules.length === 0 &&
    [...remaining.installed.keys()].every((code) => remaining.indirect?.includes(code));
  if (names.length === 0 || isNothingLeft) {
    const plan = await planChange(project, undefined, options, host);
    const result = resultOf(project, plan, options);
    await applyPlan(project, plan, options);
    return { ...result, left: options.dryRun ? [] : leftovers(root) };
  }
  const request = changingSources(requestFor(project, { requirements: remaining }, options));
  const { build } = await buildFor(request, host, (program) => checkNotNeeded(modules, program.modules));
  const result = await sync(project, request, build, options, host);
  return { ...result, left: [] };
}

/** Removes the installed files that the user has not edited. */
export async function uninstall({ modules: names, ...options }: UninstallOptions = {}): Promise<UninstallResult> {
  return guarded({ ...options, modules: names }, ({ modules = [], ...rest }) => {
    if (names?.length === 0)
      fail('USAGE', 'The option "modules" is an empty list.', { hint: 'To remove everything, leave it out.' });
    const host = createHost(rest);
    return withLayered(installedProject(rest), host, (project) => removeModules(project, modules, rest, host));
  });
}
