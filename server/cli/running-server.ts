import { UserError } from '../common/user-error.ts'
import { type ControlClient, controlClient, ownSubscriptionQuery } from '../control/client.ts'
import { runningServerEnvironment } from '../control/running-environment.ts'
import type { EnvironmentChanges } from '../edge/environment-changes.ts'
import type { EmulatorFlags } from '../emulator/flags.ts'
import { readScenarioFile } from '../scenario-engine/scenario-text.ts'
import type { ScenarioStatus } from '../scenario-engine/scenarios.ts'
import { isScenarioFile, parseScenarioOption } from '../scenario-engine/settings.ts'

/** An emulator for the length of one command. */
export interface Session {
  changes: EnvironmentChanges
  end(): Promise<void>
}

export function switchScenario(
  client: ControlClient,
  name: string,
  settings: object | undefined,
): Promise<ScenarioStatus> {
  if (!name) throw new UserError('The scenario has no name.')
  return client.json(
    settings ? 'PUT' : 'DELETE',
    `/scenarios/${encodeURIComponent(name)}${ownSubscriptionQuery()}`,
    settings,
  )
}

/** Turns on what `--scenario` names: one scenario, or all of a file. */
export async function turnScenariosOn(client: ControlClient, option: string): Promise<ScenarioStatus[]> {
  if (!isScenarioFile(option)) {
    const { name, settings } = parseScenarioOption(option)
    return [await switchScenario(client, name, settings)]
  }
  const query = new URLSearchParams(ownSubscriptionQuery())
  query.set('file', option)
  return JSON.parse(await client.text('POST', `/scenarios?${query}`, await readScenarioFile(option)))
}

/** Uses the server that FAUXZURE_URL names, with scenarios switched for one command and switched back after it. */
export async function borrowServer(url: string, flags: EmulatorFlags): Promise<Session> {
  const fixedAtStart = {
    '--no-rule': flags.noRule[0],
    '--allow-host': flags.allowHost[0],
    '--backend': flags.backend[0],
    '--seed': flags.seed,
    '--date': flags.date,
  }
  const [flag] = Object.entries(fixedAtStart).find(([, value]) => value !== undefined) ?? []
  if (flag)
    throw new UserError(`${flag} cannot change the server that FAUXZURE_URL names. Give it to "fauxzure serve".`)

  const changes = await runningServerEnvironment({ url })
  const client = controlClient(url)
  const switchesAny = flags.noScenario.length + flags.scenario.length > 0
  const earlier = switchesAny ? await client.json<ScenarioStatus[]>('GET', `/scenarios${ownSubscriptionQuery()}`) : []
  const switched: ScenarioStatus[] = []
  async function end(): Promise<void> {
    for (const { name } of switched) {
      await switchScenario(client, name, undefined)
      const { enabled, params, match, times, after, probability, per } =
        earlier.find((each) => each.name === name) ?? {}
      if (enabled) await switchScenario(client, name, { params, match, times, after, probability, per })
    }
  }
  try {
    for (const name of flags.noScenario) switched.push(await switchScenario(client, name, undefined))
    for (const option of flags.scenario) switched.push(...(await turnScenariosOn(client, option)))
  } catch (error) {
    await end()
    throw error
  }
  return { changes, end }
}
