// The skills, commands, subagents, hooks and MCP servers in the tools' folders that frostpack did not install.

import { join } from 'node:path';
import { placeOfRule, type SourcePolicy } from '../../model/source-policy.ts';
import { alternativeTo } from '../../model/tools/shared.ts';
import type { Tool } from '../../model/tools/tool.ts';
import { TOOLS } from '../../model/tools/tools.ts';
import { own, unique } from '../../support/base/collections.ts';
import { type Diagnostic, problem } from '../../support/base/diagnostics.ts';
import { isLitter } from '../../support/base/litter.ts';
import { stemOf } from '../../support/base/paths.ts';
import { exists, namesIn, readFileIfThere, statsOf } from '../../support/disk/files.ts';
import { filesBelow } from '../../support/disk/probe.ts';
import { decodedText } from '../../support/syntax/decode.ts';
import type { Project } from '../project.ts';
import { hasEntryHash, type Slot } from '../sync/shared/slots.ts';
import { sharedText } from '../sync/shared/text.ts';
import { frozenHashes } from './drift.ts';

export interface Unmanaged {
  kind: 'skill' | 'command' | 'subagent' | 'hook' | 'MCP server';
  name: string;
  file: string;
}

/** The tables in which the tools keep their servers. */
const SERVER_TABLES = ['mcpServers', 'mcp_servers', 'mcp'];

const listedIn = (root: string, folder: string): string[] =>
  statsOf(join(root, folder))?.isDirectory() ? namesIn(join(root, folder)).filter((name) => !isLitter(name)) : [];

/** A skill may be a link to a folder elsewhere, as other installers make them. */
const skillsIn = (root: string, folder: string): Unmanaged[] =>
  listedIn(root, folder)
    .map((name): Unmanaged => ({ kind: 'skill', name, file: `${folder}/${name}/SKILL.md` }))
    .filter(({ file }) => exists(join(root, file)));

/** The commands or the subagents in the tools' folders. Like a skill, each may grant itself tools or run a shell block. */
const promptsIn = (root: string, kind: 'command' | 'subagent', tools: Tool[]): Unmanaged[] =>
  unique(tools.flatMap((tool) => tool[`${kind}s`]?.project ?? []))
    .flatMap((folder) => filesBelow(root, folder))
    .filter((file) => /\.(md|toml)$/.test(file) && !isLitter(file))
    .map((file) => ({ kind, name: stemOf(file), file }));

function entriesIn({ root, lock, state }: Project, file: string): Unmanaged[] {
  const found = readFileIfThere(join(root, file));
  const { slots, fault } = sharedText(file, found && decodedText(found));
  // A tool may be more lenient than our parser, so such a file could hold anything.
  if (fault) return [{ kind: 'hook', name: 'in a file that cannot be read', file }];
  const isOurs = ({ label, value }: Slot): boolean =>
    [lock?.shared, state?.shared].some((record) => hasEntryHash(value, own(own(record, file), label) ?? ''));
  return [...slots.values()].flatMap((slot): Unmanaged[] => {
    const [table = '', name] = slot.keys.map(String);
    if (name === undefined || isOurs(slot)) return [];
    if (table === 'hooks' && slot.keys.length > 2) return [{ kind: 'hook', name, file }];
    return SERVER_TABLES.includes(table) && slot.keys.length === 2 ? [{ kind: 'MCP server', name, file }] : [];
  });
}

/** What these tools would load in the project, apart from what we wrote. */
export function unmanagedIn(project: Project, tools: Tool[]): Unmanaged[] {
  const { root, state, probe } = project;
  // One tool's folder may be a link to another's.
  const realOf = (path: string): string => probe(path).real;
  const ours = new Set([...frozenHashes(project).keys(), ...Object.keys(state?.files ?? {})].map(realOf));
  const isFolder = ({ hooks }: Tool): boolean => hooks?.form === 'copilot' || hooks?.form === 'plugin';
  const skillFolders = tools.flatMap(({ skills, standIns }) => [skills, standIns?.project ?? skills]);
  const hookFolders = tools.filter(isFolder).flatMap(({ hooks }) => hooks?.project ?? []);
  const configs = tools
    .flatMap((tool) => [isFolder(tool) ? [] : (tool.hooks?.project ?? []), tool.servers?.project ?? []].flat())
    .flatMap((path) => [path, alternativeTo(path) ?? path]);
  return [
    ...unique(skillFolders).flatMap((folder) => skillsIn(root, folder)),
    ...promptsIn(root, 'command', tools),
    ...promptsIn(root, 'subagent', tools),
    ...unique(hookFolders)
      .flatMap((folder) => filesBelow(root, folder))
      .flatMap((file): Unmanaged[] => (isLitter(file) ? [] : [{ kind: 'hook', name: 'file', file }])),
    ...unique(configs).flatMap((file) => entriesIn(project, file)),
  ].filter(({ file }) => !ours.has(realOf(file)));
}

/** Every tool counts, also one that the project has not chosen, since anyone may open the project in it. */
export function unmanagedProblems(project: Project, policy: SourcePolicy): Diagnostic[] {
  if (policy.unmanaged !== 'deny') return [];
  const rule = placeOfRule(policy, 'unmanaged');
  const hint = `Move it into a source, or delete it. The rule is in ${rule.file}${rule.line ? `, line ${rule.line}` : ''}.`;
  // One tool keeps its skills in `skills/`, where a project may well keep a source.
  const tools = TOOLS.filter(({ id, skills }) => skills.startsWith('.') || project.lock?.tools.includes(id));
  return unmanagedIn(project, tools).map(({ kind, name, file }) =>
    problem('POLICY', `The ${kind} ${name} was not installed by frostpack, and policy.unmanaged is deny.`, {
      file,
      hint,
    }),
  );
}
