// All that the chosen coding tools get.

import { BACKUPS, BMAD, STATE_FOLDER } from '../../../model/layout.ts';
import type { ModulePowers } from '../../../model/output.ts';
import type { Program } from '../../../model/program.ts';
import type { ToolListing } from '../../../model/results.ts';
import type { Target } from '../../../model/target.ts';
import { BLOCK, type SharedEntry } from '../../../model/tools/shared.ts';
import { toolsNamed, withUserFolders } from '../../../model/tools/tools.ts';
import { groupBy, unique } from '../../../support/base/collections.ts';
import { type Diagnostic, problem } from '../../../support/base/diagnostics.ts';
import { type FileMap, hashOfData } from '../../../support/base/files.ts';
import { topOf } from '../../../support/base/paths.ts';
import { shortList } from '../../../support/base/text.ts';
import { componentsWithOptions } from '../../link/options.ts';
import { installedComponents } from '../../read/components/components.ts';
import type { Contribution } from '../files.ts';
import { conditionalFiles } from '../project/modules.ts';
import { commandPieces } from './commands.ts';
import { unsupportedFrontmatter } from './entries.ts';
import { projectInstallNotices } from './home.ts';
import { hookPieces } from './hooks.ts';
import { planListing } from './listing.ts';
import { powersOf } from './powers.ts';
import { rulePieces } from './rules.ts';
import { serverPieces, serverRenames } from './servers.ts';
import { isEntry, isFile, isUnsupported, type Piece, type Setup, type UnsupportedFeature } from './setup.ts';
import { skillPieces } from './skills.ts';
import { subagentPieces } from './subagents.ts';

export interface ToolOutput {
  /**
   * The files, by path from the project. In the global project, paths outside `_bmad` are absolute or relative to the
   * home folder.
   */
  contributions: Contribution[];
  /** The files for the tools that only this checkout has. */
  local: Contribution[];
  entries: SharedEntry[];
  powers: ModulePowers[];
  listings: ToolListing[];
  notices: Diagnostic[];
}

/** Ignore-file entries that let a tool read our files although git ignores them, as it does personal settings. */
function ignorePieces({ tools, scope, program }: Setup, isIgnored: boolean): SharedEntry[] {
  if (scope === 'user' || (!isIgnored && program.modules.every(({ form }) => form === 'plain'))) return [];
  return tools.flatMap(({ ignoreFile: path, skills }) => {
    const lifted = [`${BMAD}/`, `${BMAD}/**`, `${topOf(skills)}/`, `${skills}/`, `${skills}/**`].map(
      (pattern) => `!/${pattern}`,
    );
    return path ? { path, at: BLOCK, value: [...lifted, `/${STATE_FOLDER}/`, `/${BACKUPS}/`].join('\n') } : [];
  });
}

const piecesOf = (setup: Setup, isIgnored = false): Piece[] => [
  ...[skillPieces, subagentPieces, commandPieces, rulePieces, hookPieces, serverPieces].flatMap((emit) => emit(setup)),
  ...unsupportedFrontmatter(setup),
  ...ignorePieces(setup, isIgnored),
];

/** One warning for each unsupported feature, listing all the tools and items that it affects. */
export function unsupportedNotices(unsupported: UnsupportedFeature[]): Diagnostic[] {
  const byTool = Array.from(groupBy(unsupported, ({ tool, what }) => `${tool.id} ${what}`).values(), (group) => ({
    who: group[0]?.tool.name ?? group[0]?.tool.id ?? '',
    lack: `${group[0]?.what}: ${shortList(unique(group.map(({ name }) => name)))}`,
  }));
  return Array.from(
    groupBy(byTool, ({ lack }) => lack),
    ([lack, group]) => problem('TOOL_LIMIT', `${shortList(group.map(({ who }) => who))} cannot ${lack}.`),
  );
}

/** Warns of content that has no effect because the project has no coding tool. */
function toollessNotices({ tools, rules, hooks, servers }: Setup): Diagnostic[] {
  const names = unique([
    ...rules.map(({ name }) => `rule ${name}`),
    ...hooks.map(({ event }) => `hook ${event}`),
    ...servers.map(({ name }) => `MCP server ${name}`),
  ]);
  const hint = 'To add one: frostpack install --tools +claude-code';
  return tools.length === 0 && names.length > 0
    ? [problem('NOT_SET_UP', `No tool is chosen to take: ${shortList(names)}.`, { hint })]
    : [];
}

const keyOf = (piece: Piece): string => (isFile(piece) ? piece.path : isEntry(piece) ? hashOfData(piece) : '');

/** Warns of team files that a local tool may load in addition to its own. */
function repeatNotices(together: Piece[], team: Piece[]): Diagnostic[] {
  const needed = new Set(together.map(keyOf));
  const paths = team.flatMap((piece) => (isUnsupported(piece) || needed.has(keyOf(piece)) ? [] : piece.path));
  const message = `Beside the local tools, a tool may load what is in these twice: ${shortList(unique(paths))}.`;
  return paths.length > 0
    ? [problem('TOOL_LIMIT', message, { hint: 'Add the tool for the whole team, without --local.' })]
    : [];
}

/**
 * The files for local tools. The team's files must not depend on anyone's local tools, so these are only what a build
 * for all tools (`together`) has in addition.
 */
function localPieces(together: Piece[], team: Piece[], alone: Piece[]): Piece[] {
  const [teams, theirs] = [team, alone].map((pieces) => new Set(pieces.map(keyOf)));
  const hasEntryIn = (pieces: Piece[], path: string): boolean =>
    pieces.some((each) => isEntry(each) && each.path === path);
  // An entry can differ with the tools beside it, so one in a file that only the local tools have is known by that file.
  const isTheirs = (piece: Piece): boolean =>
    theirs?.has(keyOf(piece)) || (isEntry(piece) && hasEntryIn(alone, piece.path) && !hasEntryIn(team, piece.path));
  return together.filter((piece) => isTheirs(piece) && !teams?.has(keyOf(piece)));
}

/** Emits everything for the chosen tools. `installed` is the result of `moduleFiles`. */
export function emitTools(program: Program, installed: FileMap, target: Target): ToolOutput {
  const { tools, localTools, globalRoot, userFolders, userFiles = [], approved = [] } = target;
  const components = componentsWithOptions(installedComponents(program.modules, installed), program);
  const isOn = ({ code }: { code: string }): boolean => approved.includes(code);
  const unlisted: Setup = {
    program,
    installed,
    approved,
    userFiles,
    globalRoot,
    tools: toolsNamed(tools).map((tool) => withUserFolders(tool, userFolders)),
    scope: globalRoot ? 'user' : 'project',
    rules: components.rules,
    hooks: components.hooks.filter(isOn),
    servers: components.servers.filter(isOn),
  };
  const listing = planListing(unlisted, target.listing);
  const setup = { ...unlisted, manual: listing.manual };

  const team = piecesOf(setup);
  const widened = localTools && { ...setup, tools: toolsNamed([...tools, ...localTools]) };
  const all = widened ? piecesOf(widened, true) : team;
  const added = localTools ? localPieces(all, team, piecesOf({ ...setup, tools: toolsNamed(localTools) }, true)) : [];
  return {
    contributions: team.filter(isFile),
    local: added.filter(isFile),
    // A local tool gets no switches, since those are in the team's settings.
    listings: [
      ...listing.listings,
      ...(localTools ? planListing({ ...setup, tools: toolsNamed(localTools) }, undefined).listings : []),
    ],
    entries: [
      ...team.filter(isEntry),
      ...listing.pieces.filter(isEntry),
      ...added.filter(isEntry).map((entry) => ({ ...entry, isLocal: true })),
    ],
    powers: powersOf(program, new Map([...installed, ...conditionalFiles(program)]), components),
    notices: [
      ...unsupportedNotices([...all, ...listing.pieces].filter(isUnsupported)),
      ...listing.notices,
      ...(widened ? repeatNotices(all, team) : []),
      ...serverRenames(setup),
      ...toollessNotices(widened ?? setup),
      ...(globalRoot && tools.length > 0 ? projectInstallNotices(program) : []),
    ],
  };
}

/** Maps the path of each copy in a tool's folder to the original's path below `_bmad`. */
export function originalsOfCopies(program: Program, installed: FileMap, target: Target): Map<string, string> {
  const { contributions, local } = emitTools(program, installed, target);
  return new Map([...contributions, ...local].flatMap(({ path, original }) => (original ? [[path, original]] : [])));
}
