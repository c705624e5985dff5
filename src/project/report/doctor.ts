// What each coding tool will load from a project, and what keeps it from loading more.

import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import type { Build } from '../../model/build.ts';
import type { ToolListing } from '../../model/results.ts';
import { listedLength, type PlaceKind, type Tool } from '../../model/tools/tool.ts';
import { withUserFolders } from '../../model/tools/tools.ts';
import { unique } from '../../support/base/collections.ts';
import { type Diagnostic, problem } from '../../support/base/diagnostics.ts';
import { folderOf, isInside, nameOf } from '../../support/base/paths.ts';
import { count, shortList } from '../../support/base/text.ts';
import { exists, readFileIfThere } from '../../support/disk/files.ts';
import { decodedText } from '../../support/syntax/decode.ts';
import { peekFrontmatter } from '../../support/syntax/frontmatter.ts';
import { peekJson } from '../../support/syntax/json.ts';
import { textAt, valueAt } from '../../support/syntax/schema.ts';
import type { Project } from '../project.ts';
import { homePath, userFoldersOf } from '../sync/user-folders.ts';
import { type Unmanaged, unmanagedIn } from './unmanaged.ts';

export interface ToolReport {
  id: string;
  name: string;
  /** What frostpack has given the tool, by name. */
  loads: {
    skills: string[];
    subagents: string[];
    commands: string[];
    rules: number;
    hooks: string[];
    servers: string[];
  };
  /** What else the project has for it. */
  unmanaged: Unmanaged[];
  /** With the project's own skills counted too. */
  listing: ToolListing;
}

const textAtPath = (path: string): string => {
  const file = readFileIfThere(path);
  return file ? decodedText(file) : '';
};

function loadsOf(tool: Tool, { output, rules }: Build, approved: string[], withheld: string[]): ToolReport['loads'] {
  const paths = [...output.files.keys()];
  const skillFolders = [tool.skills, tool.standIns?.project];
  const namesIn = (kind: PlaceKind, borrowed: string): string[] => {
    const folders = [
      tool[kind]?.project ?? [],
      tool.alsoReads?.filter((path) => nameOf(path) === borrowed) ?? [],
    ].flat();
    const files = paths.filter((path) => folders.some((folder) => isInside(path, folder)));
    return unique(
      files.map((path) =>
        nameOf(nameOf(path) === 'SKILL.md' ? folderOf(path) : path).replace(/(\.agent)?\.(md|toml)$/, ''),
      ),
    );
  };
  const powers = output.powers.flatMap(({ module, powers: all }) => (approved.includes(module) ? all : []));
  const powersNamed = (prefix: string): string[] =>
    powers.flatMap(({ name }) => (name.startsWith(prefix) ? name.slice(prefix.length) : []));
  const gets = (kind: PlaceKind): boolean => tool[kind] !== undefined && !withheld.includes(tool[kind].project);
  return {
    skills: paths
      .filter((path) => nameOf(path) === 'SKILL.md' && skillFolders.includes(folderOf(folderOf(path))))
      .map((path) => nameOf(folderOf(path))),
    subagents: namesIn('subagents', 'agents'),
    commands: namesIn('commands', 'commands'),
    rules: gets('rules') ? (rules?.count ?? 0) : 0,
    hooks: powersNamed('hook ').filter((name) => gets('hooks') && tool.hooks?.events[name.replace(/ .*/, '')]),
    servers: gets('servers') ? powersNamed('MCP server ') : [],
  };
}

/** `withheld` are the files in which the tool gets no entries. */
export function toolReport(
  project: Project,
  tool: Tool,
  build: Build,
  approved: string[],
  withheld: string[],
): ToolReport {
  const { id, name = id } = tool;
  const unmanaged = unmanagedIn(project, [tool]);
  const planned = build.output.listings.find((each) => each.tool === id);
  const listing = { tool: id, characters: 0, nameOnly: [], manual: [], ...planned };
  for (const skill of unmanaged.filter(({ kind }) => kind === 'skill')) {
    const description = textAt(peekFrontmatter(textAtPath(join(project.root, skill.file))), 'description');
    listing.characters += listedLength(tool, skill.name, description);
  }
  return { id, name, loads: loadsOf(tool, build, approved, withheld), unmanaged, listing };
}

/** The settings of the project, of this checkout and of the user, which may each switch our skills and hooks off. */
function switchedOff({ root }: Project, tool: Tool, { name, loads }: ToolReport): Diagnostic[] {
  const { project, user } = tool.listing?.switches ?? {};
  if (!project) return [];
  const inUserFolder = withUserFolders(tool, userFoldersOf([tool.id])).hooks?.user ?? user ?? '';
  // Of two settings the first in this order counts.
  const layers = [
    ...[project.replace('.json', '.local.json'), project].map((file) => ({ file, path: join(root, file) })),
    { file: homePath(inUserFolder), path: resolve(homedir(), inUserFolder) },
  ].map(({ file, path }) => ({ file, data: peekJson(textAtPath(path)) }));
  const settingOf = (...keys: string[]): { file?: string; value: unknown } => {
    const { file, data } = layers.find((layer) => valueAt(layer.data, keys) !== undefined) ?? {};
    return { file, value: valueAt(data, keys) };
  };
  const hooks = settingOf('disableAllHooks');
  const off = (what: string, file?: string): Diagnostic => problem('SHADOWED', `${name} does not ${what}.`, { file });
  return [
    ...loads.skills.flatMap((skill) => {
      const { file, value } = settingOf('skillOverrides', skill);
      return value === 'off' ? off(`load ${skill}, since skillOverrides has it off`, file) : [];
    }),
    ...(hooks.value === true && loads.hooks.length > 0
      ? [off(`run ${count(loads.hooks.length, 'hook')}, since disableAllHooks is set`, hooks.file)]
      : []),
  ];
}

function shadowedSkills({ root }: Project, tool: Tool, { name, loads }: ToolReport): Diagnostic[] {
  const { userSkills } = withUserFolders(tool, userFoldersOf([tool.id]));
  if (!tool.prefersUserSkills || !userSkills) return [];
  const folder = resolve(homedir(), userSkills);
  if (folder === join(root, tool.skills)) return [];
  const twins = loads.skills.filter((skill) => exists(join(folder, skill, 'SKILL.md')));
  const message = `${name} takes your own ${shortList(twins)} in place of the project's.`;
  return twins.length > 0 ? [problem('SHADOWED', message, { file: homePath(userSkills) })] : [];
}

function shadowedCommands({ name, loads: { skills, commands } }: ToolReport, tool: Tool): Diagnostic[] {
  const twins = tool.prefersUserSkills ? commands.filter((command) => skills.includes(command)) : [];
  const message = `In ${name}, a skill takes the place of the command of the same name: ${shortList(twins)}.`;
  return twins.length > 0 ? [problem('TOOL_LIMIT', message, { hint: 'Only their author can tell them apart.' })] : [];
}

function overflow({ name, listing: { characters, allowance = Infinity } }: ToolReport, tool: Tool): Diagnostic[] {
  const message = `The skills' descriptions take ${characters} characters, and ${name} may list only ${allowance}.`;
  const hint =
    tool.listing?.switches &&
    'In frostpack.yaml, set `listing: fit`, or set skills to name-only or manual. Then run `frostpack install`.';
  return characters > allowance ? [{ ...problem('LISTING_FULL', message, { hint }), severity: 'error' }] : [];
}

export const toolProblems = (project: Project, tool: Tool, report: ToolReport): Diagnostic[] => [
  ...overflow(report, tool),
  ...shadowedSkills(project, tool, report),
  ...shadowedCommands(report, tool),
  ...switchedOff(project, tool, report),
];
