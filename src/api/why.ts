import { resolve } from 'node:path';
import { explainExported } from '../compiler/emit/release/explain.ts';
import { chainTo, collectorOf, itemsNamed } from '../compiler/link/reach.ts';
import type { Compilation } from '../model/compilation.ts';
import { isNamed, personaOf } from '../model/items.ts';
import { installedPathIn, MANIFEST_FILE } from '../model/layout.ts';
import type { AuthorOptions } from '../model/options.ts';
import type { LinkedItem, Reference } from '../model/program.ts';
import { projectAround } from '../project/locate.ts';
import { openProject } from '../project/open.ts';
import { type Exclusion, exclusionOf } from '../project/report/exclusion.ts';
import { toPosix } from '../support/base/paths.ts';
import { compileLeniently } from './graph.ts';

export interface WhyResult {
  item: string;
  included: boolean;
  /** The references that lead to the target, starting at the item that needs it. A step without `text` is implicit. */
  chain: { from: string; to: string; line?: number; text?: string }[];
  /** For an item that a project leaves out: the line of a manifest that does so. */
  excludedBy?: Exclusion;
  /** What names the item at which the chain starts, or the item itself if there is no chain. */
  namedBy?: '--only' | typeof MANIFEST_FILE;
}

/** The items that `only` names, or else those that the manifest lists under their sources. */
function namedItems({ program: { items }, only, resolution }: Compilation): LinkedItem[] {
  if (only?.length) return only.flatMap((name) => itemsNamed(name, items));
  const selections = new Map(resolution.chosen.map(({ module, source }) => [module.code, source.request.select]));
  return items.filter((linked) => selections.get(linked.module.code)?.some((name) => isNamed(linked, name)));
}

/** The groups of items from which to search for a chain, best first: the named ones, the agents, and all others. */
function startsFor(target: string, named: LinkedItem[], items: LinkedItem[]): LinkedItem[][] {
  if (named.some(({ item }) => item.path === target)) return [];
  const others = items.filter(({ item }) => item.path !== target && item.kind !== 'team');
  return [named, others.filter(({ item }) => personaOf(item)), others];
}

const stepsOf = (chain: Reference[]): WhyResult['chain'] =>
  chain.map(({ from, to, mention }) => ({ from, to, line: mention?.line, text: mention?.text }));

/** The chain of references that brings in an item, an installed file, or a file of an export. */
export async function why(name: string, options: AuthorOptions): Promise<WhyResult> {
  const compilation = await compileLeniently(options);
  const { program, only } = compilation;
  const { items, files, leftOut } = program;
  const path = installedPathIn(name) ?? name;
  const isShipped = files.has(path) || items.some((item) => isNamed(item, name));
  if (!isShipped && leftOut.some((item) => item.name === name)) {
    const root = options.sources?.length ? undefined : projectAround(resolve(options.cwd ?? ''));
    const holder = compilation.resolution.chosen.find(({ module }) => module.items.some((item) => item.name === name));
    const excludedBy = root ? exclusionOf(openProject(root), name, holder?.module.code) : undefined;
    return { item: name, included: false, chain: [], excludedBy };
  }

  const exported = !isShipped && name.includes('/') ? explainExported(toPosix(name), compilation) : undefined;
  if (exported)
    return {
      item: exported.path,
      included: true,
      chain: stepsOf(exported.chain),
      namedBy: only?.length ? '--only' : undefined,
    };

  const target = files.has(path) ? path : (itemsNamed(name, items)[0]?.item.path ?? path);
  const reach = collectorOf(program);
  const named = namedItems(compilation);
  const chains = startsFor(target, named, items).map((roots) =>
    chainTo(target, reach(roots.map(({ item }) => item.path))),
  );
  const chain = chains.find(({ length }) => length > 0) ?? [];
  const start = chain[0]?.from ?? target;
  const isNamedStart = Boolean(only?.length) || named.some(({ item }) => item.path === start);
  const namedBy = only?.length ? '--only' : MANIFEST_FILE;
  return { item: target, included: true, chain: stepsOf(chain), namedBy: isNamedStart ? namedBy : undefined };
}
