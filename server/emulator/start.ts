import { builtInScenarios } from '../../scenarios/index.ts'
import { controlApi } from '../control/listener.ts'
import { controlPlaneApp, dataPlaneApp, listenerFor } from '../edge/azure-apps.ts'
import { parseBackends } from '../edge/backends.ts'
import { loadCertificates } from '../edge/certificates.ts'
import { fetchLink, type LinkPolicy } from '../edge/fetch-link.ts'
import { allowList, formatAuthority } from '../edge/hosts.ts'
import { Outbound } from '../edge/outbound.ts'
import { openPort, type PortHandlers } from '../edge/port.ts'
import { onFirstUse, routeByHost } from '../edge/router.ts'
import type { Engine } from '../engine/engine.ts'
import { gatewayHosts } from '../gateway/index.ts'
import { withScenarioFiles } from '../scenario-engine/scenario-files.ts'
import { controlsOf } from './controls.ts'
import { createEngine } from './create-engine.ts'
import { ChildEnvironments } from './environment.ts'
import type { EmulatorOptions, EnvironmentOptions, Emulator as PublicEmulator } from './types.ts'

export type { EmulatorOptions }

/** What the library gives, and the engine, which the package keeps to itself. */
export interface Emulator extends PublicEmulator {
  readonly engine: Engine
}

const MAX_NOTICES = 200

function withoutRepeats(notify: (line: string) => void): (line: string) => void {
  const given = new Set<string>()
  return (line: string): void => {
    if (given.has(line) || given.size >= MAX_NOTICES) return
    given.add(line)
    notify(line)
  }
}

/** Starts an emulator with a port of its own. Throws a `UserError` for a wrong option, a taken port or locked state. */
export async function startEmulator(options: EmulatorOptions = {}): Promise<Emulator> {
  const { host = '127.0.0.1', token = process.env.FAUXZURE_TOKEN } = options
  const notify = withoutRepeats(options.onNotice ?? console.error)
  const outbound = new Outbound()
  const egress: LinkPolicy = {
    outbound,
    isAllowed: allowList(options.allowedHosts ?? []),
    backends: parseBackends(options.backends ?? {}),
  }
  const certificates = await loadCertificates()
  const engine = createEngine({
    ...options,
    ...(await withScenarioFiles(builtInScenarios, options.scenarios)),
    fetchLink: (url) => fetchLink(url, egress),
  })
  try {
    const controls = controlsOf(engine)
    for (const fixture of options.fixtures ?? []) {
      await controls.restore(fixture, { add: true })
      engine.markStartUp()
    }
    const fetchInProcess = async (request: Request): Promise<Response> =>
      (await import('./in-process-fetch.ts')).fetchInProcess(router, request)
    const router: PortHandlers = routeByHost({
      ...egress,
      notify,
      controlPlane: listenerFor(await controlPlaneApp(engine)),
      dataPlane: onFirstUse(async () => listenerFor(await dataPlaneApp(engine))),
      streamed: gatewayHosts({ ...egress, engine, signIn: fetchInProcess }),
      controlApi: controlApi({ engine, certificates }, token),
    })
    const port = await openPort(host, options.port ?? 0, certificates, router)
    outbound.ownPort = port.number
    const isEverywhere = host === '0.0.0.0' || host === '::'
    const url = `http://${formatAuthority({ hostname: isEverywhere ? '127.0.0.1' : host, port: port.number })}`
    const environments = new ChildEnvironments(url, options.stateDir)
    let closing: Promise<void> | undefined
    return {
      ...controls,
      url,
      engine,
      ca: certificates.localCa,
      environment: (chosen?: EnvironmentOptions): Promise<NodeJS.ProcessEnv> => environments.create(chosen),
      async fetch(input: Request | URL | string, init?: RequestInit): Promise<Response> {
        return fetchInProcess(new Request(input, init))
      },
      close(): Promise<void> {
        closing ??= Promise.all([port.close(), outbound.close()])
          .then(() => engine.close())
          .finally(() => environments.close())
        return closing
      },
    }
  } catch (error) {
    await engine.close()
    throw error
  }
}
