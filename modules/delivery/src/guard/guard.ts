import type { Project } from '../base/project.ts';
import { tryChange } from '../measure/trial.ts';
import type { Escalation } from '../policy/route.ts';
import type { Policy, Strategy } from '../policy/schema.ts';
import type { Workflow } from '../state/machine.ts';
import { updateRun } from '../telemetry/run.ts';
import { escalationsIn } from './escalations.ts';
import { type Facts, gatherFacts, type Inspection } from './facts.ts';
import { loadLedger, saveLedger, waiversSince } from './ledger.ts';
import { addsTest, violationsIn } from './rules.ts';
import { decide, type Verdict } from './verdict.ts';

export interface GuardRequest extends Inspection {
  strategy?: Strategy;
  /** Routing decisions that the user has yet to confirm. */
  unconfirmed?: Escalation[];
  /** The run that is to keep the verdict, and the workflow whose waivers count. */
  run?: string;
  workflow?: Workflow;
}

export interface Guarded {
  facts: Facts;
  verdict: Verdict;
}

function withTrial(project: Project, policy: Policy, command: string, facts: Facts): Facts {
  const { changes_code, needs_proof, is_fix } = policy.commands[command] ?? {};
  const { code } = facts;
  if (!changes_code || !code?.diff || code.edits.length === 0) return facts;
  const hasBehaviour = code.edits.some((edit) => edit.hasBehaviour);
  const needsProof = Boolean(code.limits.require_tests && needs_proof && (is_fix || hasBehaviour));
  // Where the user has waived the new test, there is nothing to prove with.
  const lacksTest = hasBehaviour && !code.edits.some(addsTest);
  const request = { base: code.diff.base, edits: code.edits, needsProof: needsProof && !lacksTest };
  return { ...facts, trial: tryChange(project, policy, request) };
}

/** Measures, judges, and leaves what `waive` needs to know. Every call that holds a guardrail comes through here. */
export function guard(project: Project, policy: Policy, request: GuardRequest): Guarded {
  const { command, strategy, unconfirmed = [], run, workflow } = request;
  const gathered = gatherFacts(project, policy, request);
  const base = gathered.code ? gathered.code.diff?.base : request.base;
  const ledger = loadLedger(project);
  const waivers = [...waiversSince(project.root, ledger, base), ...(workflow?.waivers ?? [])];
  // The trial runs the tests several times more, so it waits until nothing else is wrong.
  const isTried = request.tests === 'required' && decide(violationsIn(gathered), [], waivers).passed;
  const facts = isTried ? withTrial(project, policy, command, gathered) : gathered;
  const verdict = decide(violationsIn(facts), [...unconfirmed, ...escalationsIn(facts)], waivers);
  if (facts.unwritableFolder !== undefined) return { facts, verdict };

  if (run !== undefined) updateRun(project, run, ({ verdicts }) => ({ verdicts: [...verdicts, verdict] }));
  if (!verdict.passed) {
    const refusal = { command, strategy, base, run, workflow: workflow?.workflow_id, call: project.argv, verdict };
    saveLedger(project, { ...ledger, refusal });
  } else if (ledger.refusal?.command === command && !request.isBeforeWork) {
    saveLedger(project, { ...ledger, refusal: undefined });
  }
  return { facts, verdict };
}
