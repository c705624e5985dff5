// Claude Code prefixes the names of a plugin's items and servers with the plugin's name. In a project they have no
// prefix, so texts are adjusted.

import type { Server } from '../../../model/components.ts';
import { givenNames } from '../../../model/given-names.ts';
import { isSubagent } from '../../../model/items.ts';
import type { Module } from '../../../model/module.ts';
import type { Program } from '../../../model/program.ts';
import { perObject } from '../../../support/base/collections.ts';
import type { Setup } from './setup.ts';

/**
 * A server's name in a tool's config. A repeated name gets its module's code in front, and characters that some tools
 * refuse are replaced.
 */
export function serverKey(server: Server, { servers }: Setup): string {
  const isFirst = servers.find(({ name }) => name === server.name) === server;
  return (isFirst ? server.name : `${server.code}-${server.name}`).replace(/[^\w-]/g, '-');
}

/** A module's text, with the names that its servers' tools have here. */
export function withServerNames(text: string, code: string, setup: Setup): string {
  if (setup.keepsPluginNames) return text;
  return text.replace(RegExp(`mcp__plugin_${code}_([\\w-]*?(?=__|[^\\w-]|$))`, 'g'), (_, name: string) => {
    const server = setup.servers.find((each) => each.code === code && each.name === name);
    return `mcp__${server ? serverKey(server, setup) : name}`;
  });
}

/** Captures a name that its context shows to be an item's: in backticks before its kind, or as a `subagent_type`. */
export const BARE_NAME =
  /(?<=`)([\w-]+)(?=`\** (?:skill|agent|subagent)\b)|(?<=\bsubagent_type\W{1,4})([\w-]+)(?![\w:-])/g;

/** Starts at the colon, which is rare, and looks back for a plugin's name. */
const PLUGIN_PREFIX = /:(?=\w)(?<=(?<![\w:-])([\w-]{1,64}):)/g;

/** By a plain package's code: the name that each of its items has here, by that name and by the one that it had. */
const installedNames = perObject(({ modules, renames }: Program) => {
  const namesOf = ({ code, items }: Module): Map<string, string> => {
    const present = items.map((item) => (isSubagent(item) ? item.persona.displayName : item.name));
    return new Map([
      ...givenNames(renames, [code]).map(({ original, given }) => [original, given] as const),
      ...present.map((name) => [name, name] as const),
    ]);
  };
  return new Map(modules.filter(({ form }) => form === 'plain').map((module) => [module.code, namesOf(module)]));
});

const withoutPrefix = (text: string, code: string, names: Map<string, string>): string =>
  text.replace(
    RegExp(`(?<![\\w:-])${code}:([\\w-]+(?:\\+[\\w-]*)*)(?=([{<])?)`, 'g'),
    // A name that ends in a placeholder, as `kit:judge-{topic}` does, stands for each item that starts so.
    (whole, name: string, placeholder?: string) =>
      names.get(name) ?? (placeholder && [...names.values()].some((each) => each.startsWith(name)) ? name : whole),
  );

/** A module's text, with each `plugin:item`, and the name of a renamed item of its own, as the name that it has here. */
export function withItemNames(text: string, code: string, { program, keepsPluginNames }: Setup): string {
  if (keepsPluginNames) return text;
  const byCode = installedNames(program);
  const ownNames = byCode.get(code) ?? new Map<string, string>();
  const namesRenamed = [...ownNames].some(([former, name]) => former !== name && text.includes(former));
  let named = namesRenamed ? text.replace(BARE_NAME, (name) => ownNames.get(name) ?? name) : text;
  for (const prefix of new Set(Array.from(text.matchAll(PLUGIN_PREFIX), ([, each = '']) => each))) {
    const names = byCode.get(prefix);
    if (names) named = withoutPrefix(named, prefix, names);
  }
  return named;
}
