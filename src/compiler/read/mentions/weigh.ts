// Decides how certainly a path in a text is a real reference. The first rule that applies decides, and a test runs each
// rule's example.

import { PROJECT_FILE } from '../../../model/layout.ts';
import type { Mention } from '../../../model/module.ts';
import { isCode } from '../../../support/base/paths.ts';
import { type Finding, hasUsualExtension } from './find.ts';

/** A match in a text, with facts about the file that it is in. */
export interface TextMatch extends Finding {
  /** The file's path within its module. */
  file: string;
  /** True if the match is in frontmatter or a workflow's YAML, where every path is a real reference. */
  isInStructure: boolean;
  /** Whether the file is a BMAD agent, which keeps its own instructions in a fenced block. */
  isInAgent: boolean;
  isInPlainPackage: boolean;
}

export interface WeighingRule {
  name: string;
  weight: Mention['weight'];
  /** Markdown whose last path this rule decides. */
  example: string;
  /** The context that the rule's test gives to `example`. Default: an ordinary file of a BMAD module. */
  exampleIn?: Partial<TextMatch>;
  applies: (textMatch: TextMatch) => boolean;
}

/** Upstream's renderer fills this in from the skill's root, and halts if the file is not there. */
export const SNAPSHOT = '[[bmad-snapshot:';

const TEMPLATE_FILE =
  /(^|\/)(templates?|[\w-]*examples?|samples?|references?\/(agents|workflows))\/|(^|[/._-])(template|tmpl|example)s?\b[^/]*$|(^|\/)readme[^/]*$/i;
/** The tests of a module's scripts, and their data. */
export const TEST_DATA = /(^|\/)(_*fixtures_*|testdata|__tests__|scripts\/tests?)\//;
const NOT_A_FILE_KEY =
  /^(id|name|description|title|sidecar-folder)$|^(wip|target|default_?output|output)|(output|report)(_?(file|path))?$/i;
const MAKING_VERB =
  /\b(?:creat(?:e[sd]?|ing)|writ(?:e|es|ing|ten)|sav(?:e[sd]?|ing)|generat(?:e[sd]?|ing)|append(?:s|ed|ing)?|outputs?|produces?|emits?|mkdir|touch)\b[^.;]{0,45}$/i;
/** Words that end a phrase about creating a file and start one about reading another: "save it, then load …". */
const TURNS_TO_READING = /\b(load|read|follow|run|see|us(e|ing)|from|per|proceed|go|execut|format|through|via)|[(→—,]/i;
export const EXAMPLE_WORDS =
  /\b(e\.g\.|for example|for instance|examples?\W{0,3}[:(]|such as|wrong:|incorrect:)|\b(like|an?|say|form|format|pattern|convention)\s+[`'"]?$/i;
const CONDITION = /\b(if (it )?(is )?(exists|present|available)|optional)/i;
const CONDITION_AFTER =
  /^\W{0,5}((if (it )?(is )?)?(exists|present|available)|optional|to be (created|written))|\bif (it is )?(absent|missing)\b/i;
const PLACEHOLDER_NAME =
  /(^|\/)((my|your|some|another)[-_]|path\/to\/|(file|file-?name|something)\.)|[a-z]N\.|[-_](file|name)[-_]?\d?\.\w+$/;
const PLACEHOLDER_PATH = /[-/](NN?|XX?|\.\.\.)(\.\w+)?`/;

const ITEM_KIND = '(skill|agent|workflow|plugin|module|hook|command)s?';
/** Such as `skill-creator`, `writing-skills` or `workflows/agent`, and a page of `…-conventions.md`. */
export const AUTHORING_GUIDE = new RegExp(
  [
    `${ITEM_KIND}-(creat|build|develop|structure)`,
    `(creat|writ|build)\\w*-${ITEM_KIND}/`,
    `(skills|workflows)/${ITEM_KIND}/`,
    '(standards|conventions)\\.md$',
  ].join('|'),
);
const READING_VERB = /\b(load|read|follow|see|consult|run|execut|open|refer\b|reference:)\w*(?!\w)([^.|]|\.\w){0,80}$/i;
/** Other words that send the reader to a file, and the signs that do: a label's colon, a bracket, an arrow, a table's cell. */
const POINTER =
  /(\b(us(e|ing)|per|via|in|from|at|to|with|against|check|apply|and|or)|[:(→>|—–,]|^\s*([-*]|\d+\.|#+))[\s*`'"@]*$/i;
/** "Append its row from the plan to …" */
const MAKING_TO = /\b(writ(e|es|ten)|sav(e|ed)|append(s|ed)?|author)\b[^.;,]{0,80}\b(in)?to +`?$/i;

/** If the line is `key: <path>`, returns the key. */
const keyOf = ({ before, after }: TextMatch): string | undefined =>
  /^["']?\s*(#.*)?$/.test(after) ? /^\s*(?:- +)?([\w-]+): *["']?$/.exec(before)?.[1] : undefined;

const isLink = ({ before }: TextMatch): boolean => before.endsWith('](');
const isInCodeSpan = ({ before }: TextMatch): boolean => before.split('`').length % 2 === 0;
/** Such as "- `references/cups.md` - Which cup for which tea". */
const isIndexEntry = ({ before, after }: TextMatch): boolean =>
  /^\s*- [*`]*$/.test(before) && /^[*`]* [-—–] /.test(after);
const isShell = ({ fence = '' }: TextMatch): boolean => /^(bash|sh|shell)\b/.test(fence);

const isInTemplate = ({ file }: TextMatch): boolean => TEMPLATE_FILE.test(file);

/** Whether the match is in a fenced block of sample text. XML and shell blocks hold instructions, and do not count. */
const isInSampleBlock = (textMatch: TextMatch): boolean =>
  textMatch.fence !== undefined && !textMatch.isInAgent && !isShell(textMatch) && !/^xml\b/.test(textMatch.fence);

/** Whether the text has the model, or a command, make this file. */
export function isBeingMade({ before, after }: TextMatch): boolean {
  if (MAKING_TO.test(before) && !/\b(according|proceed|go|continue|refer|return) to +`?$/i.test(before)) return true;
  const clause = MAKING_VERB.exec(before.slice(-60))?.[0];
  if (clause !== undefined && !TURNS_TO_READING.test(clause)) return true;
  const isRedirected = /(\s>>?|\s-o|--(out|output|target))[ =]["']?$/.test(before.replace(/^[\s>]+/, ''));
  return isRedirected || /^\W{0,5}(creat(e|ing) it|is (created|generated|written))/i.test(after);
}

export const WEIGHING_RULES: WeighingRule[] = [
  {
    name: 'in a template',
    weight: 'loose',
    example: 'Read ./diet.md',
    exampleIn: { file: 'templates/report.md' },
    // Templates of BMAD v4 are exempt, because they do refer to the module's own files.
    applies: (textMatch) => isInTemplate(textMatch) && !textMatch.written.startsWith('{root}/'),
  },
  {
    name: 'in the data of a test',
    weight: 'loose',
    example: 'nextStepFile: ./gate.json',
    exampleIn: { file: 'scripts/tests/report.md', isInStructure: true },
    applies: ({ file }) => TEST_DATA.test(file),
  },
  {
    name: "code that is mostly the project's",
    weight: 'loose',
    example: 'Run ./scripts/feed.ts',
    applies: ({ written }) => /\.(bash|rb|ps1|[cm]?ts)$/.test(written) && !/_bmad\/|\{root\}/.test(written),
  },
  {
    name: 'a file that is neither a prompt nor a script',
    weight: 'loose',
    example: 'See ../../art/lion.png',
    applies: ({ written }) => written.includes('../') && /\w\.\w+$/.test(written) && !hasUsualExtension(written),
  },
  {
    name: 'the end of a pattern',
    weight: 'loose',
    example: 'Read ./(lion|zebra)/diet.md',
    applies: ({ before }) => /[\])|\\]$/.test(before),
  },
  {
    name: 'a snapshot',
    weight: 'structural',
    example: '[[bmad-snapshot:steps/feed.md]]',
    applies: ({ before }) => before.endsWith(SNAPSHOT),
  },
  {
    name: 'in a comment',
    weight: 'loose',
    example: '# see ./old.md',
    exampleIn: { isInStructure: true },
    applies: ({ file, isInStructure, before }) =>
      (isInStructure || /\.(ya?ml|toml)$/.test(file)) && /(^|\s)#/.test(before),
  },
  {
    name: 'the value of a key that names no input',
    weight: 'loose',
    example: 'outputFile: ./plan.md',
    applies: (textMatch) => NOT_A_FILE_KEY.test(keyOf(textMatch) ?? '') || textMatch.before.startsWith('description:'),
  },
  {
    name: 'the value of a key',
    weight: 'structural',
    example: 'nextStepFile: ./step-2.md',
    exampleIn: { isInStructure: true },
    applies: (textMatch) => textMatch.isInStructure && keyOf(textMatch) !== undefined,
  },
  { name: 'in a sample block', weight: 'loose', example: '```\n./sample.md\n```', applies: isInSampleBlock },
  {
    name: 'made at run time',
    weight: 'loose',
    example: 'Keep the rows in `./log.csv`, creating it if absent.',
    applies: isBeingMade,
  },
  {
    name: 'an example',
    weight: 'loose',
    example: 'Flag any recipe link of the form `./green.md`.',
    applies: ({ before, lead }) =>
      EXAMPLE_WORDS.test(before.slice(-120)) || EXAMPLE_WORDS.test(lead.slice(-30)) || /^\W*examples?\b/i.test(before),
  },
  {
    name: 'a command among examples',
    weight: 'loose',
    example: '## Examples\n\n```sh\nbash ./scripts/pour.sh\n```',
    applies: (textMatch) => isShell(textMatch) && /\bexamples?\b/i.test(textMatch.heading),
  },
  {
    name: 'a link that is shown, not made',
    weight: 'loose',
    example: 'Link each risk: `[R1](risks.md)`',
    applies: (textMatch) => isLink(textMatch) && isInCodeSpan(textMatch),
  },
  {
    name: "a link's label",
    weight: 'loose',
    example: '[step-01-feed.md](https://zoo.example/feed)',
    applies: ({ before, after }) => /\[`?$/.test(before) && /^`?\]\(/.test(after),
  },
  {
    // Party mode takes each persona from the row itself, and the table may list agents of modules that are absent.
    name: "in a team's table of guests",
    weight: 'loose',
    example: 'Kim,Keeper,_bmad/zoo/agents/keeper.md',
    exampleIn: { file: 'teams/party.csv' },
    applies: ({ file }) => /^teams\/[^/]+\.csv$/.test(file),
  },
  {
    name: 'a stand-in name',
    weight: 'loose',
    example: 'Read ./guides/your-topic.md',
    applies: ({ written }) => PLACEHOLDER_NAME.test(written),
  },
  {
    name: 'beside a stand-in name',
    weight: 'loose',
    example: 'Write steps as `./step-NN.md`, and data as `../data/table.csv`.',
    applies: (textMatch) =>
      PLACEHOLDER_PATH.test(textMatch.before + textMatch.after) && !READING_VERB.test(textMatch.before),
  },
  {
    name: 'in a guide to writing items, with no order to read it',
    weight: 'loose',
    example: 'Put the rare cases in `references/advanced.md`.',
    exampleIn: { file: 'skills/skill-creator/SKILL.md' },
    applies: (textMatch) =>
      AUTHORING_GUIDE.test(textMatch.file) &&
      !isLink(textMatch) &&
      !isIndexEntry(textMatch) &&
      !READING_VERB.test(textMatch.lead),
  },
  {
    name: 'what a search looks for',
    weight: 'loose',
    example: 'Search every file for `./old/engine.xml`.',
    applies: ({ before }) => /\b(grep|search|scan|look)\b[^.;]{0,40}\bfor +[`'"]$/i.test(before),
  },
  {
    name: 'sample data',
    weight: 'loose',
    example: '"source": "./lion.json"',
    // A line of JSON or of a template, or a label that only looks like a path.
    applies: ({ before }) => /^\s*"[^"]+": |\{\{#|\bid\W{1,5}$/i.test(before),
  },
  {
    name: 'allowed to be absent',
    weight: 'loose',
    example: 'Load ./extra.md if it exists.',
    applies: ({ before, after }) => CONDITION.test(before.slice(-120)) || CONDITION_AFTER.test(after),
  },
  {
    name: 'a file of another skill',
    weight: 'loose',
    example: 'See the `pour` skill and its `references/cups.md`.',
    applies: ({ lead }) => /(\bskill|`[\w:-]+`)(['’]s|[^.`]{0,20}\bits)( own)? +`?$/.test(lead),
  },
  {
    name: "a file of the user's project",
    weight: 'loose',
    example: 'Read `./CHANGELOG.md` first.',
    applies: (textMatch) =>
      (PROJECT_FILE.test(textMatch.written) && !isLink(textMatch)) ||
      /^\W{0,3}(of|in|at|from) (the|your|their) (user's )?(project|repo|workspace)/i.test(textMatch.after),
  },
  {
    name: "an argument, relative to the command's folder",
    weight: 'loose',
    example: '```sh\nwiki add ./page.md\n```',
    applies: (textMatch) =>
      (isShell(textMatch) || (isInCodeSpan(textMatch) && !textMatch.before.endsWith('`'))) &&
      /^\.\/[^/]+$/.test(textMatch.written) &&
      !isCode(textMatch.written),
  },
  {
    name: "a flag's value",
    weight: 'loose',
    example: '```sh\nsample 5 -file ./out/sample.txt\n```',
    applies: (textMatch) =>
      (isShell(textMatch) || isInCodeSpan(textMatch)) &&
      textMatch.written.startsWith('./') &&
      / --?[a-z][\w-]*[ =]["']?$/.test(textMatch.before),
  },
  {
    name: 'a bare path that is talked about, not pointed to',
    weight: 'loose',
    example: 'A site keeps `scripts/site.js` small.',
    applies: (textMatch) =>
      /^\w(?!.*:)/.test(textMatch.written) &&
      // A missing numbered step is an error even in a condition, since only the workflow itself can have that file.
      !/^_?bmad\/|^step-\d+-/.test(textMatch.written) &&
      textMatch.file.endsWith('.md') &&
      textMatch.fence === undefined &&
      !POINTER.test(textMatch.lead) &&
      !READING_VERB.test(textMatch.lead),
  },
  {
    name: "BMAD's notation outside a BMAD module",
    weight: 'loose',
    example: 'Search for skill:billing',
    exampleIn: { isInPlainPackage: true },
    applies: ({ written, isInPlainPackage }) => isInPlainPackage && written.startsWith('skill:'),
  },
];

export const ruleFor = (textMatch: TextMatch): WeighingRule | undefined =>
  WEIGHING_RULES.find(({ applies }) => applies(textMatch));

/**
 * Weighs a name in backticks, which may be a skill's. Only an explicit instruction to use the skill makes it required.
 */
export function weighName(textMatch: TextMatch): Mention['weight'] | undefined {
  const lead = textMatch.before.slice(-60);
  const isSkill = /^\s?skill/.test(textMatch.after);
  const isOrder = isSkill && /(^|[.:] |^\W+)Invoke the $/.test(lead);
  if (isOrder && !isInTemplate(textMatch) && !isInSampleBlock(textMatch)) return 'prose';
  const isUsed = /\b(invok|run|us(e|ing)|call|load|execut|launch|delegat|hand|rout|forward|through|via)/i.test(lead);
  return isSkill || isUsed ? 'loose' : undefined;
}
