import { idOf, lastSegment, type ResourceId } from '../arm/ids.ts'
import type { Outage } from '../logs/outages.ts'
import { explainScenarios, scenariosAround } from './causes.ts'
import type { Finding, PhaseName } from './report.ts'
import type { Execution, Trial } from './trial.ts'
import { count } from './words.ts'

const maxShownRoutes = 10
const generalWayOut =
  'Make the change in place, or bring the new route up before the old one goes, in an apply of its own. Azure takes longer over each write than Fauxzure does.'

function lengthOf({ start, end }: Outage): string {
  if (!end) return 'from then on'
  const milliseconds = Date.parse(end) - Date.parse(start)
  return milliseconds < 1000 ? `for ${milliseconds} ms` : `for ${(milliseconds / 1000).toFixed(1)} s`
}

const describe = (outage: Outage): string =>
  `${outage.route} led to ${outage.during} ${lengthOf(outage)}, instead of ${outage.before}.`

/** One finding for each resource whose write began outages. */
export function outageFindings(trial: Trial, phase: PhaseName, { outages, requests }: Execution): Finding[] {
  const byCause = new Map<string, Outage[]>()
  for (const outage of outages) {
    const id = outage.cause?.id ?? outage.resourceId
    if (!byCause.get(id)?.push(outage)) byCause.set(id, [outage])
  }
  const instances = byCause.size > 0 ? trial.instances() : []
  const addresses = new Map(
    instances.toReversed().map(({ id, address }) => [id.replace(/;rev=[^/]*/, '').toLowerCase(), address]),
  )
  const addressOf = (id: ResourceId | undefined): string | undefined =>
    id && (addresses.get(id.key) ?? (id.isChild ? addressOf(id.parent) : undefined))
  return [...byCause].map(([id, [first, ...others]]): Finding => {
    const scenarios = scenariosAround(requests, id)
    const { details, wayOut = generalWayOut } = explainScenarios(trial.engine, scenarios)
    const write = requests.find(({ sequence }) => sequence === first?.cause?.request)
    const hidden = others.length - maxShownRoutes
    return {
      kind: 'outage',
      phase,
      ...trial.subject.locate(addressOf(idOf(id))),
      resourceId: id,
      cause: describe(first as Outage),
      details: [
        ...others.slice(0, maxShownRoutes).map(describe),
        ...(hidden > 0 ? [`And ${count(hidden, 'more route')}.`] : []),
        ...(write ? [`It began with the ${write.method} of ${lastSegment(write.resourceId ?? id)}.`] : []),
        ...details,
      ],
      wayOut,
      scenarios,
    }
  })
}
