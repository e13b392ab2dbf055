import { clientOf } from './client.ts'
import { inTurns, median, seconds } from './figures.ts'
import { cpuSeconds } from './processes.ts'

/** Many short rounds, since a shared machine's speed changes from one second to the next. */
const ROUNDS = 31
const WARM_UP_ROUNDS = 5

/** For each server, requests in a second of its own CPU time and in a second by the clock. */
export async function rates(servers, sent: Buffer[], count: number) {
  const works = []
  for (const server of servers) {
    const client = await clientOf(server)
    works.push(async () => {
      let elapsed = 0
      const cpu = await cpuSeconds(server, async () => {
        elapsed = await seconds(() => client.load(count, (index) => sent[index % sent.length]))
      })
      return { cpu: count / cpu, clock: count / elapsed }
    })
  }
  const results = await inTurns(WARM_UP_ROUNDS + ROUNDS, ...works)
  return (kind: 'cpu' | 'clock') => {
    const [value, baseline] = results.map((rounds) => median(rounds.slice(WARM_UP_ROUNDS).map((round) => round[kind])))
    return { value, baseline, unit: kind === 'cpu' ? 'per CPU second' : 'per second' }
  }
}
