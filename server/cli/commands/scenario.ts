import { unknownName } from '../../common/user-error.ts'
import { controlClient, ownSubscriptionQuery } from '../../control/client.ts'
import type { ScenarioStatus } from '../../scenario-engine/scenarios.ts'
import { printable } from '../../system/messages.ts'
import { table } from '../../system/table.ts'
import { serverUrl } from '../../wrapper/child-environment.ts'
import { switchScenario, turnScenariosOn } from '../running-server.ts'

interface Flags {
  url?: string
  json?: true
}

/** From the running server. When none was named and none is on the usual port, the catalogue with its defaults. */
async function catalogue({ url }: Flags): Promise<ScenarioStatus[]> {
  try {
    return await controlClient(serverUrl(url)).json('GET', `/scenarios${ownSubscriptionQuery()}`)
  } catch (error) {
    if (url || process.env.FAUXZURE_URL) throw error
    return (await import('../../emulator/create-engine.ts')).createEngine().scenarios.list()
  }
}

const stateOf = ({ enabled }: ScenarioStatus): string => (enabled ? 'on' : 'off')

export async function list(flags: Flags): Promise<void> {
  const scenarios = await catalogue(flags)
  const rows = scenarios.map((scenario) => [scenario.name, stateOf(scenario), scenario.summary]).sort()
  console.log(flags.json ? JSON.stringify(scenarios, null, 2) : printable(table(rows).join('\n')))
}

export async function show(name: string, flags: Flags): Promise<void> {
  const scenarios = await catalogue(flags)
  const scenario = scenarios.find((each) => each.name === name)
  if (!scenario)
    throw unknownName(
      'scenario',
      name,
      scenarios.map((each) => each.name),
    )
  const parameters = Object.entries(scenario.parameters ?? {}).map(
    ([key, { default: value, choices, description }]) =>
      `${key}=${scenario.params?.[key] ?? value}${choices ? ` (${choices.join(', ')})` : ''}: ${description}`,
  )
  const facts: [string, readonly (string | undefined)[]][] = [
    ['Cause', [scenario.summary]],
    ['Symptom', [scenario.symptom]],
    ['Way out', [scenario.wayOut]],
    ['Types', scenario.types],
    ['Parameters', parameters],
    ['Seen on', [scenario.seenOn?.join(', ')]],
    ['Basis', [scenario.basis]],
    ['Evidence', scenario.evidence],
  ]
  const rows = facts.flatMap(([label, values]) =>
    values.flatMap((value, index) => (value ? [[index ? '' : label, value]] : [])),
  )
  const text = [`${scenario.name} (${stateOf(scenario)})`, ...table(rows)].join('\n')
  console.log(flags.json ? JSON.stringify(scenario, null, 2) : printable(text))
}

function report(statuses: ScenarioStatus[]): void {
  for (const status of statuses) console.log(`${status.name} is ${stateOf(status)}.`)
}

export async function turnOn(option: string, { url }: Flags): Promise<void> {
  report(await turnScenariosOn(controlClient(serverUrl(url)), option))
}

export async function turnOff(name: string, { url }: Flags): Promise<void> {
  report([await switchScenario(controlClient(serverUrl(url)), name, undefined)])
}
