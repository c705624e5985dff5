// Claude Code prefixes the names of a plugin's items and servers with the plugin's name. In a project they have no
// prefix, so texts are adjusted.
import type { Server } from '../../../model/components.ts';
import { isSubagent } from '../../../model/items.ts';
import { own } from '../../../support/base/collections.ts';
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

/** A module's text, with `plugin:item` and the name of a renamed item as the name that the item has here. */
export function withItemNames(text: string, code: string, { program, keepsPluginNames }: Setup): string {
  const renames = Object.entries(own(program.renames, code) ?? {});
  if (keepsPluginNames || (renames.length === 0 && !text.includes(`${code}:`))) return text;
  const items = program.modules.find((module) => module.code === code && module.form === 'plain')?.items ?? [];
  const present = items.map((item) => (isSubagent(item) ? item.persona.displayName : item.name));
  const names = new Map([
    ...renames.map(([key, name]) => [key.replace(/^\w+:/, ''), name] as const),
    ...present.map((name) => [name, name] as const),
  ]);
  const namesRenamed = renames.some(([key]) => text.includes(key.replace(/^\w+:/, '')));
  return (namesRenamed ? text.replace(BARE_NAME, (name) => names.get(name) ?? name) : text).replace(
    RegExp(`(?<![\\w:-])${code}:([\\w-]+(?:\\+[\\w-]*)*)(?=([{<])?)`, 'g'),
    // A name that ends in a placeholder, as `kit:judge-{topic}` does, stands for each item that starts so.
    (whole, name: string, placeholder?: string) =>
      names.get(name) ?? (placeholder && present.some((each) => each.startsWith(name)) ? name : whole),
  );
}
