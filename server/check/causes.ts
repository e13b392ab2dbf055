import { isWithin, parseId } from '../arm/ids.ts'
import type { Engine } from '../engine/engine.ts'
import type { LoggedRequest } from '../logs/requests.ts'
import { type Diagnostic, textOf } from './events.ts'
import { errorOf, isNotFound, isRefusal, pathOf } from './refusals.ts'
import type { Finding, PhaseName } from './report.ts'
import type { Execution, Trial } from './trial.ts'

const givenHint = 'The emulated cloud starts empty. Create what the configuration expects with --given DIR_OR_FILE.'
const trustHint = 'Run "fauxzure trust" once, so that Terraform accepts the local CA.'
const findsNothing =
  /not found|not exist|(could not|unable to) (be )?(find|found|locate)|no .* (found|were returned)|non-existent|404/i
export const notYours = 'This is a gap in Fauxzure, and no fault of the configuration.'

/** How well an error's text names a resource: the number of names in its ID that appear, or 0 without its own. */
export function mentions(text: string, resourceId: string | undefined): number {
  const lowered = text.toLowerCase()
  const appears = (name: string): boolean =>
    [`"${name}"`, `'${name}'`, `/${name}/`, `/${name}"`, `/${name} `, ` ${name} `].some((form) =>
      lowered.includes(form),
    )
  const names: string[] = []
  for (let id = parseId(resourceId ?? ''); id; id = id.parent) names.push(id.name.toLowerCase().replace(/;rev=.*/, ''))
  return names.filter(appears).length * 2 - names.length + (appears(names[0] ?? '') ? 20 : 0)
}

export function fullText({ summary, detail = '' }: Diagnostic): string {
  return `${summary} ${detail} `
}

/** The failed request that an error is about: one whose code, message or status it repeats. The latest wins a tie. */
export function requestBehind(diagnostic: Diagnostic, failed: readonly LoggedRequest[]): LoggedRequest | undefined {
  const text = fullText(diagnostic)
  const scored = failed.map((request) => {
    const { code, message } = errorOf(request)
    const quotes = [message && text.includes(message.slice(0, 200)), text.includes(code)].filter(Boolean).length
    const repeatsStatus = new RegExp(`status(code)?\\W{1,2}${request.status}\\b`, 'i').test(text)
    return { request, score: quotes > 0 || repeatsStatus ? 100 + quotes * 20 + mentions(text, request.resourceId) : 0 }
  })
  return scored
    .filter(({ score }) => score > 0)
    .sort((a, b) => a.score - b.score)
    .at(-1)?.request
}

/** The scenarios that shaped answers about a resource, its parts or what it is part of. */
export function scenariosAround(requests: readonly LoggedRequest[], id: string): string[] {
  const isRelated = (other: string): boolean =>
    isWithin(other, id) || (isWithin(id, other) && other.includes('/providers/'))
  return [
    ...new Set(requests.flatMap(({ resourceId, scenarios }) => (resourceId && isRelated(resourceId) ? scenarios : []))),
  ]
}

/** What the scenarios responsible say of themselves. */
export function explainScenarios(
  engine: Engine,
  names: readonly string[],
): { details: string[]; wayOut: string | undefined } {
  const scenarios = names.map((name) => engine.scenarios.status(name))
  const wayOut = scenarios.flatMap((scenario) => scenario.wayOut ?? []).join(' ') || undefined
  return { details: scenarios.map(({ name, summary }) => `Scenario ${name}: ${summary}`), wayOut }
}

export function isOurs(request: LoggedRequest): boolean {
  return errorOf(request).code.startsWith('Fauxzure')
}

export function fromRequest(engine: Engine, request: LoggedRequest): Omit<Finding, 'phase'> {
  const { code, message, details } = errorOf(request)
  const call = `${request.method} ${pathOf(request)}`
  const facts = { resourceId: request.resourceId, code, rule: request.rule, scenarios: [...request.scenarios] }
  if (isOurs(request))
    return {
      ...facts,
      kind: 'not-implemented',
      cause: message,
      details: [call],
      wayOut: code === 'FauxzureHostNotAllowed' ? undefined : notYours,
    }
  const rule = engine.rules.get(request.rule ?? '')
  const explained = explainScenarios(engine, request.scenarios)
  const about = rule ? [`Rule ${rule.name}${rule.basis === 'inferred' ? ' (inferred)' : ''}: ${rule.summary}`] : []
  const fallback = `Change the configuration as the message says.${rule ? ` If Azure accepts it, pass --no-rule ${rule.name}.` : ''}`
  const wayOut = explained.wayOut ?? rule?.wayOut ?? (isNotFound(request) ? `Check the name. ${givenHint}` : fallback)
  return {
    ...facts,
    kind: 'refusal',
    cause: `${code}: ${message}`,
    details: [...details, ...about, ...explained.details],
    wayOut,
  }
}

/** The scenarios behind an error that no refusal explains, as when the provider cannot read an answer. */
export function scenariosBehind(diagnostic: Diagnostic, requests: readonly LoggedRequest[], engine: Engine): string[] {
  const shaped = requests.filter(({ scenarios }) => scenarios.length > 0)
  const named = shaped.filter(({ resourceId }) => mentions(fullText(diagnostic), resourceId) > 10)
  const names = [...new Set((named.length > 0 ? named : shaped).flatMap(({ scenarios }) => scenarios))]
  // What Azure always does shapes many answers, and is seldom why the provider gives up.
  return names.filter((name) => !engine.scenarios.status(name).enabledByDefault)
}

export function fromDiagnostic(
  trial: Trial,
  phase: PhaseName,
  diagnostic: Diagnostic,
  run: Execution,
): Omit<Finding, 'phase'> {
  const { engine } = trial
  const cause = textOf(diagnostic)
  const request = requestBehind(diagnostic, run.requests.filter(isRefusal))
  const scenarios = scenariosBehind(diagnostic, run.requests, engine)
  const plain = { cause, details: [], scenarios }
  const isLookUp = /(^|\.)data\./.test(diagnostic.address ?? '') || /import|remote state/i.test(cause)
  if (request && isOurs(request)) return fromRequest(engine, request)
  if (scenarios.length === 0 && isLookUp && findsNothing.test(cause))
    return { ...plain, kind: 'cannot-run', wayOut: givenHint }
  if (request) return fromRequest(engine, request)
  if (scenarios.length > 0) return { ...plain, kind: 'error', ...explainScenarios(engine, scenarios) }
  if (/\bFauxzure (refused|does not|could not)/.test(cause)) return { ...plain, kind: 'not-implemented' }
  if (/x509: /.test(cause)) return { ...plain, kind: 'cannot-run', wayOut: trustHint }
  // An error before anything was even planned is about the configuration or its inputs, and not about Azure.
  const hadState = trial.options.start?.state !== undefined
  const planned = run.events.some(
    ({ type, hook }) => (type === 'apply_start' && hook?.action !== 'read') || (type === 'refresh_start' && hadState),
  )
  if (phase === 'apply' && !planned) return { ...plain, kind: 'cannot-run' }
  return {
    ...plain,
    kind: 'error',
    wayOut: 'Azure refused nothing here: Terraform or the provider objects. Follow its message.',
  }
}
