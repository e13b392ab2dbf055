import { same } from '../arm/ids.ts'
import {
  explainScenarios,
  fromDiagnostic,
  fromRequest,
  isOurs,
  notYours,
  scenariosAround,
  scenariosBehind,
} from './causes.ts'
import { outermost } from './created.ts'
import { errorsIn, inProgress } from './events.ts'
import { errorOf, pathOf } from './refusals.ts'
import type { Finding, PhaseName } from './report.ts'
import type { Execution, Trial } from './trial.ts'
import { callsInVain, isGroupListing, retriedRefusal } from './waiting.ts'

const panic = /^(panic|fatal error): .*/m

function explainFullGroup(trial: Trial, phase: PhaseName, groupId: string): Finding {
  const held = trial.engine.cloud.core.records.descendants(groupId).map(({ resource }) => resource.id)
  const scenarios = scenariosAround(trial.requests, groupId).filter(
    (name) => !trial.engine.scenarios.status(name).enabledByDefault,
  )
  return {
    kind: 'error',
    phase,
    ...trial.subject.locate(trial.instances().find(({ id }) => same(id, groupId))?.address),
    resourceId: groupId,
    cause:
      'The resource group still holds resources. The provider would wait ten minutes for them to go, and then fail.',
    details: outermost(held),
    scenarios,
    wayOut:
      'Let Terraform manage them, or set prevent_deletion_if_contains_resources = false among the features of azurerm.',
  }
}

/** A command that `check` cut short, told by the resource that it was stuck on. */
function explainStall(trial: Trial, phase: PhaseName, { events, requests }: Execution): Finding {
  const place = { phase, ...trial.subject.locate(inProgress(events)[0]) }
  const retried = retriedRefusal(requests)
  if (retried) {
    const refusal = fromRequest(trial.engine, retried)
    return { ...place, ...refusal, details: [...refusal.details, 'The provider would retry this until its timeout.'] }
  }
  const listing = callsInVain(requests).find(isGroupListing)
  if (listing) return explainFullGroup(trial, phase, pathOf(listing).replace(/\/resources$/i, ''))
  const scenarios = scenariosBehind({ severity: 'error', summary: '' }, requests, trial.engine)
  const cause = `The ${phase} had not ended in time.`
  if (scenarios.length > 0)
    return { ...place, kind: 'timeout', cause, scenarios, ...explainScenarios(trial.engine, scenarios) }
  const wayOut =
    'If --timeout ended it, allow more. Otherwise the provider waits for something that Fauxzure never does.'
  return { ...place, kind: 'cannot-run', cause, details: [], scenarios, wayOut }
}

function explainCrash(trial: Trial, phase: PhaseName, { events, requests, stderr }: Execution): Finding {
  const error = errorsIn(events).find(({ address }) => address)
  const scenarios = scenariosBehind(error ?? { severity: 'error', summary: '' }, requests, trial.engine)
  const { details, wayOut } = explainScenarios(trial.engine, scenarios)
  return {
    phase,
    ...trial.subject.locate(error?.address),
    // Unless a scenario caused it, the provider most likely missed a field that real Azure sends.
    ...(scenarios.length > 0 ? { kind: 'crash', wayOut } : { kind: 'not-implemented', wayOut: notYours }),
    cause: `The provider crashed. ${stderr.match(panic)?.[0] ?? 'Its process was ended.'}`,
    details: [...(stderr.match(/internal\/services\/\S+\.go:\d+/) ?? []), ...details],
    scenarios,
  }
}

/** The findings that explain a Terraform command. An operation that the emulator lacks is one even if Terraform passed. */
export function explain(trial: Trial, phase: PhaseName, run: Execution): Finding[] {
  if (!run.aborted && (run.crashed || panic.test(run.stderr))) return [explainCrash(trial, phase, run)]
  const findings = errorsIn(run.events).map((diagnostic): Finding => {
    const { range, address } = diagnostic
    const place = range
      ? { address, file: trial.subject.shownPath(range.filename), line: range.start.line }
      : trial.subject.locate(address)
    return { phase, ...place, ...fromDiagnostic(trial, phase, diagnostic, run) }
  })
  if (run.aborted) findings.push(explainStall(trial, phase, run))
  const gaps = new Map(run.requests.filter(isOurs).map((request) => [errorOf(request).message, request]))
  for (const [message, request] of gaps) {
    if (!findings.some(({ cause }) => cause === message))
      findings.push({ phase, ...fromRequest(trial.engine, request) })
  }
  if (run.code === 0 || findings.length > 0) return findings
  const cause = run.stderr.trim() || `Terraform ended with code ${run.code} and no message.`
  return [{ phase, kind: 'cannot-run', cause, details: [], scenarios: [] }]
}
