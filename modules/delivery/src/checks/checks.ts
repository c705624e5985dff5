// Which check reads the documents of which command. `finish`, `state advance` and `verify` all come through here.
import { isRecord } from '../base/data.ts';
import type { Problem } from '../base/outcome.ts';
import type { Project } from '../base/project.ts';
import { locate } from '../base/shell.ts';
import { saysSomething } from '../documents/markdown.ts';
import { escalationsIn } from '../guard/escalations.ts';
import type { Facts } from '../guard/facts.ts';
import { blankProblems } from './blanks.ts';
import { type Check, type Checked, faultIf, type Submission, textOf } from './check.ts';
import { checkArchitecture, checkQualities, checkReadiness } from './reports.ts';
import { checkQualityGate, checkResponses, checkReview } from './reviews.ts';
import { checkImplementation, checkPullRequest, checkSpec, checkTestDesign, checkTrace } from './specs.ts';
import { checkRetrospective, checkSprintPlan, checkSprintReview, checkSprintStart } from './sprints.ts';
import { checkBreakdown, checkEstimates, checkRefinedStory } from './stories.ts';

/** By command, or by phase for the orchestrator's own. `counts` are the outputs that the model is not asked for. */
const CHECKS: Record<string, { check: Check; counts?: string[] }> = {
  'create-task-spec': { check: checkSpec, counts: ['criteria_count'] },
  'breakdown-epic': { check: checkBreakdown, counts: ['story_count'] },
  'refine-story': { check: checkRefinedStory, counts: ['criteria_count'] },
  estimate: { check: checkEstimates, counts: ['estimates', 'total_points'] },
  'plan-sprint': { check: checkSprintPlan, counts: ['capacity', 'committed_points'] },
  implement: { check: checkImplementation },
  'apply-qa-fixes': { check: checkResponses },
  review: { check: checkReview, counts: ['open_findings'] },
  'validate-quality-gate': { check: checkQualityGate },
  'trace-requirements': { check: checkTrace },
  'test-design': { check: checkTestDesign },
  'validate-story': { check: checkReadiness },
  'validate-architecture': { check: checkReadiness },
  'create-architecture': { check: checkArchitecture, counts: ['decision_count'] },
  'assess-nfr': { check: checkQualities },
  pr_creation: { check: checkPullRequest },
  sprint_start: { check: checkSprintStart },
  sprint_review: { check: checkSprintReview },
  sprint_retro: { check: checkRetrospective },
};

export const countedBy = (command: string): string[] => CHECKS[command]?.counts ?? [];

export const ALL_COUNTED = Object.keys(CHECKS).flatMap(countedBy);

/** A counted output as a checkpoint keeps it. */
export const asText = (value: unknown): string =>
  String(isRecord(value) ? Object.entries(value).map(([key, inner]) => `${key}=${inner}`) : value);

/** What the checks need to know of a change that was measured. */
export function changeIn(
  facts: Facts | undefined,
): Pick<Submission, 'changedSources' | 'changedTests' | 'tests' | 'lacksCoverage'> {
  if (!facts?.code?.diff) return { tests: facts?.tests };
  return {
    tests: facts.tests,
    changedTests: facts.code.edits.flatMap(({ path, kind }) => (kind === 'test' ? path : [])),
    changedSources: facts.code.edits.flatMap(({ path, kind }) => (kind === 'source' ? path : [])),
    lacksCoverage: escalationsIn(facts).some(({ trigger }) => trigger.startsWith('coverage_')),
  };
}

/** Each document must exist, and be more than its template. */
function unwritten(project: Project, documents: Record<string, unknown>): Problem[] {
  return Object.entries(documents).flatMap(([name, path]) => {
    const [text, shown] = [textOf(project, path), locate(project, String(path))];
    if (text === undefined) {
      return faultIf(
        true,
        `There is no ${name} at ${shown}.`,
        `Write it. If it is elsewhere, add --output ${name}=FILE.`,
        'NO_DOCUMENT',
      );
    }
    return [
      ...blankProblems(project, shown, text),
      ...faultIf(!saysSomething(text), `${shown} has no content.`, 'Write it.', 'NO_DOCUMENT'),
    ];
  });
}

/** `documents` are those that the command has to write. What they say is read only once they are all written. */
export function checkDocuments(
  command: string,
  documents: Record<string, unknown>,
  submission: Submission,
): Required<Checked> {
  const missing = unwritten(submission.project, documents);
  const entry = CHECKS[command === 'workflow' ? (submission.place?.phase.id ?? '') : command];
  const { problems, counted = {} }: Checked =
    missing.length > 0 || !entry
      ? { problems: missing }
      : entry.check({ ...submission, outputs: { ...submission.outputs, ...documents } });
  return { problems, counted };
}
