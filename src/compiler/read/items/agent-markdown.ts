// Agents that are prompts already: v4's YAML block, 6.0's XML, and Claude Code subagents.

import { BLANK_PERSONA, launcherName } from '../../../model/items.ts';
import type { Agent, MenuItem } from '../../../model/module.ts';
import { isRecord } from '../../../support/base/collections.ts';
import { type Diagnostic, locate, problem, type SourceFile } from '../../../support/base/diagnostics.ts';
import { textOf } from '../../../support/base/files.ts';
import { isReadme, stemOf } from '../../../support/base/paths.ts';
import { lineIndex, oneLine } from '../../../support/base/text.ts';
import type { Document } from '../../../support/syntax/document.ts';
import {
  parseFrontmatter,
  splitFrontmatter,
  withFrontmatterField,
  withSoundFrontmatter,
  yamlBlockIn,
} from '../../../support/syntax/frontmatter.ts';
import { textAt, valueAt } from '../../../support/syntax/schema.ts';
import { xmlAttribute, xmlElement, xmlLabel, xmlOpeningTag } from '../../../support/syntax/xml.ts';
import { hasTopKey, parseYaml } from '../../../support/syntax/yaml.ts';
import type { Draft } from '../draft.ts';

type AgentDetails = Partial<Agent> & Pick<Agent, 'description' | 'persona'>;

const AGENT_TAG = /^[ \t]*<agent\s/m;

/** Nested YAML as one line of prose. */
function flatten(value: unknown): string {
  if (Array.isArray(value)) return value.map(flatten).join(' ');
  if (isRecord(value))
    return Object.entries(value)
      .map(([key, inner]) => `${key}: ${flatten(inner)}`)
      .join(' ');
  return oneLine(String(value ?? ''));
}

const listAt = (data: unknown, ...path: string[]): unknown[] => [valueAt(data, path) ?? []].flat();

function v4Commands(document: Document): MenuItem[] {
  return listAt(document.data, 'commands').flatMap((entry, index) => {
    const pairs = isRecord(entry)
      ? Object.entries(entry)
      : [/^(.*?)(?:(?: - |: )(.*))?$/s.exec(String(entry))?.slice(1) ?? []];
    return pairs.map(([key, value]) => {
      const trigger = String(key).replace(/["'*]/g, '').trim();
      const line = Math.max(document.lineOf(['commands', index]), document.lineOf(['commands', String(key)]));
      return { trigger, description: flatten(value), targets: { action: flatten(value) || trigger }, line };
    });
  });
}

function v4AgentDetails(document: Document): AgentDetails {
  const { data } = document;
  const declared = valueAt(data, ['dependencies']);
  return {
    description: textAt(data, 'agent', 'whenToUse') || textAt(data, 'agent', 'title'),
    persona: {
      displayName: textAt(data, 'agent', 'name'),
      title: textAt(data, 'agent', 'title'),
      icon: textAt(data, 'agent', 'icon'),
      capabilities: textAt(data, 'agent', 'whenToUse'),
      role: textAt(data, 'persona', 'role'),
      identity: textAt(data, 'persona', 'identity'),
      communicationStyle: textAt(data, 'persona', 'style'),
      principles: [...listAt(data, 'persona', 'core_principles'), ...listAt(data, 'core_principles')].map(flatten),
    },
    menu: v4Commands(document),
    dependencies: Object.keys(isRecord(declared) ? declared : {}).flatMap((type) =>
      listAt(declared, type).map((name, index) => ({
        type,
        name: flatten(name),
        line: document.lineOf(['dependencies', type, index]),
      })),
    ),
  };
}

function xmlDetails(text: string, tag: string): AgentDetails {
  const lineOf = lineIndex(text);
  const menu = Array.from(
    text.matchAll(/<item\s([^<>]*)>([^<]*)/g),
    ({ 1: attributes = '', 2: label = '', index }) => ({
      trigger: xmlAttribute(attributes, 'cmd'),
      description: xmlLabel(label),
      targets: Object.fromEntries(
        ['workflow', 'exec', 'action'].map((key) => [key, xmlAttribute(attributes, key)]).filter(([, value]) => value),
      ),
      line: lineOf(index),
    }),
  );
  return {
    description: xmlAttribute(tag, 'title'),
    persona: {
      displayName: xmlAttribute(tag, 'name'),
      title: xmlAttribute(tag, 'title'),
      icon: xmlAttribute(tag, 'icon'),
      capabilities: xmlAttribute(tag, 'capabilities'),
      role: xmlElement(text, 'role'),
      identity: xmlElement(text, 'identity'),
      communicationStyle: xmlElement(text, 'communication_style'),
      principles: [xmlElement(text, 'principles')],
    },
    menu: menu.filter(({ trigger }) => trigger),
  };
}

/** An agent that has the fields of a `*.agent.yaml` in its YAML block. The model reads them as they are. */
function sourceBlockDetails({ data }: Document): AgentDetails {
  const field = (...path: string[]): string => textAt(data, 'agent', ...path);
  const title = field('metadata', 'title') || field('metadata', 'name') || field('persona', 'role');
  return {
    description: title,
    persona: {
      displayName: field('metadata', 'name'),
      title,
      icon: field('metadata', 'icon'),
      capabilities: field('metadata', 'capabilities'),
      role: field('persona', 'role'),
      identity: field('persona', 'identity'),
      communicationStyle: field('persona', 'communication_style'),
      principles: listAt(data, 'agent', 'persona', 'principles').map(flatten),
    },
  };
}

/** Reads an agent in one of BMAD's own forms. A YAML block that only sketches an agent's metadata defines none. */
export function bmadAgentIn(input: SourceFile, report: Diagnostic[]): AgentDetails | undefined {
  const text = textOf(input.file);
  const tag = xmlOpeningTag(text, AGENT_TAG);
  if (tag && /\bname=/.test(tag)) return xmlDetails(text, tag);

  const block = yamlBlockIn(text);
  const document = block && hasTopKey(block.yaml, 'agent') && parseYaml(input, report, block.yaml, block.firstLine);
  if (!document) return undefined;
  const has = (...path: string[]): boolean => valueAt(document.data, path) !== undefined;
  if (!has('agent', 'metadata')) return v4AgentDetails(document);
  if (has('agent', 'persona')) return sourceBlockDetails(document);
  return has('persona') || has('activation-instructions') ? v4AgentDetails(document) : undefined;
}

/** Whether a file is a page about agents: a README, or a file such as `cook.spec.md` beside the YAML of `cook`. */
function isNote(path: string, { files }: Draft): boolean {
  const subject = /^(.*\/[^/.]+)\.[^/]+\.md$/.exec(path)?.[1];
  return isReadme(path) || ['yaml', 'yml'].some((type) => files.has(`${subject}.agent.${type}`));
}

function detailsOf(path: string, input: SourceFile, draft: Draft): AgentDetails | undefined {
  const { report } = draft;
  const details = bmadAgentIn(input, report);
  if (isNote(path, draft)) return undefined;
  if (details) return details;

  const document = parseFrontmatter(input, report);
  const name = textAt(document?.data, 'name');
  const description = textAt(document?.data, 'description');
  if (name && description)
    return {
      form: 'subagent',
      description,
      persona: { ...BLANK_PERSONA, displayName: name, title: name, role: description },
    };
  // In a v4 pack, all Markdown among the agents is an agent, even if it is only prose.
  const title = document && draft.usesRootToken ? titleOf(input) : undefined;
  return title ? { description: title, persona: { ...BLANK_PERSONA, displayName: title, title } } : undefined;
}

/** The first top-level heading of a Markdown file. */
export function titleOf({ file }: SourceFile): string | undefined {
  const text = textOf(file);
  return /^# +(.+)/m.exec(splitFrontmatter(text)?.body ?? text)?.[1];
}

const subagentNameOf = (path: string): string => stemOf(path).replace(/\.agent$/, '');

function blankAgent(path: string, code: string): Omit<Agent, 'description' | 'persona'> {
  const name = subagentNameOf(path);
  const lists = { menu: [], criticalActions: [], memories: [], prompts: [], knowledge: [], dependencies: [] };
  const launcher = launcherName('agent', code, name);
  return {
    kind: 'agent',
    form: 'markdown',
    name,
    path: `${code}/${path}`,
    launcher,
    configModule: code,
    ...lists,
    discussion: false,
    web: true,
  };
}

export function readMarkdownAgent(path: string, input: SourceFile, draft: Draft): Agent | undefined {
  const details = detailsOf(path, input, draft);
  return details && { ...blankAgent(path, draft.code), ...details };
}

/** Whether Markdown defines an agent in v4's or v6's own form, as opposed to a subagent. */
export function isBmadAgent(text: string): boolean {
  // The patterns are slow, and most texts have neither form.
  if (!text.includes('<agent') && !text.includes('activation-instructions')) return false;
  return (
    /\bname=/.test(xmlOpeningTag(text, AGENT_TAG) ?? '') ||
    hasTopKey(yamlBlockIn(text)?.yaml ?? '', 'activation-instructions')
  );
}

/** Reads a plain package's subagent, and repairs frontmatter that a tool would refuse. */
export function readSubagent(path: string, input: SourceFile, { code, files, report }: Draft): Agent | undefined {
  const document = parseFrontmatter(input, report);
  if (!document) return undefined;
  const name = subagentNameOf(path);
  const stated = textAt(document.data, 'name');
  const described = textAt(document.data, 'description');
  if (!stated && !described) {
    const hint = 'Give it frontmatter with a name and a description, or move it out of agents/.';
    report.push(problem('NOT_AN_ITEM', 'This file defines no subagent.', { ...locate(input), hint }));
    return undefined;
  }
  const description = described || stated;
  let file = withSoundFrontmatter(input.file, document);
  if (!stated) file = withFrontmatterField(file, 'name', name);
  if (!described) file = withFrontmatterField(file, 'description', description);
  files.set(path, { ...input, file });
  const persona = { ...BLANK_PERSONA, displayName: stated || name, title: stated || name, role: description };
  return { ...blankAgent(path, code), form: 'subagent', description, persona };
}
