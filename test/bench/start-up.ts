import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { SUBSCRIPTION } from '../support/azure.ts'
import { clientOf } from './support/client.ts'
import { medians } from './support/figures.ts'
import {
  baseEnvironment,
  baseline as baselineServer,
  newFolder,
  serveArguments,
  startServer,
  withServers,
} from './support/processes.ts'
import { fill } from './support/resources.ts'

const ROUNDS = 11
const against = 'empty Fastify'

async function firstAnswerMs(args: string[]) {
  const started = performance.now()
  const server = await startServer(args)
  await (await clientOf(server, 1)).call('GET', `${SUBSCRIPTION}/resourceGroups`)
  const elapsed = performance.now() - started
  await server.stop()
  return elapsed
}

export default async function* startUp() {
  const empty = await baselineServer('empty-fastify')
  const [baseline, cold, warm] = await medians(
    ROUNDS,
    () => firstAnswerMs(empty),
    () => {
      rmSync(join(baseEnvironment.FAUXZURE_CACHE_DIR, 'compiled'), { recursive: true, force: true })
      return firstAnswerMs(serveArguments())
    },
    () => firstAnswerMs(serveArguments()),
  )
  yield { name: 'Launch to the first answer', unit: 'ms', value: warm, baseline, against, atMost: 1.5 }
  yield { name: 'The same, the first time after an install', unit: 'ms', value: cold, baseline, against }

  const state = newFolder()
  await withServers([serveArguments(state)], async (server) => fill(await clientOf(server), ['g'], 1000))
  const [filled] = await medians(ROUNDS, () => firstAnswerMs(serveArguments(state)))
  yield { name: 'The same, with 1,000 stored resources', unit: 'ms', value: filled, baseline, against }

  const value = await withServers([serveArguments()], async (server) => {
    await (await clientOf(server, 1)).call('GET', `${SUBSCRIPTION}/resourceGroups`)
    return (await server.usage()).rss / 1e6
  })
  yield { name: 'Resident memory when idle', unit: 'MB', value, atMost: 120 }
}
