// Runs changed programs for both processors. The one that this machine lacks needs Debian's package qemu-user.
import { execFileSync } from 'node:child_process'
import fs from 'node:fs'
import t from 'tap'
import { project } from '../support/command.ts'
import {
  type Architecture,
  assemble,
  azurermWaits,
  type Caller,
  caller,
  copyOf,
  RESET,
  SECOND,
  SERVICES,
  WAIT_FOR_STATE,
} from '../terraform/short-waits-program.ts'
import { program } from './support.ts'

const MILLISECOND = SECOND / 1000n
const emulators = { x64: 'qemu-x86_64', arm64: 'qemu-aarch64' }

function run(architecture: Architecture, path: string): Buffer {
  return architecture === process.arch ? execFileSync(path) : execFileSync(program(emulators[architecture]), [path])
}

for (const architecture of ['x64', 'arm64'] as const) {
  t.test(architecture, { skip: process.platform !== 'linux' && 'only Linux runs these programs' }, async (t) => {
    const durationsOf = (callers: Caller[], source?: string): bigint[] => {
      const output = run(architecture, copyOf(project(t), assemble(architecture, callers), source))
      return [...new BigInt64Array(Uint8Array.from(output).buffer)]
    }
    const besideWaits = (...callers: Caller[]) => durationsOf([...azurermWaits, ...callers]).slice(4)
    const afterSleep = (...durations: bigint[]) =>
      besideWaits(caller(`${SERVICES}/a.create`, 'time.Sleep', ...durations))

    t.strictSame(durationsOf(azurermWaits), [SECOND, SECOND, SECOND, SECOND], 'polls and retries wait 1,024 times less')
    t.strictSame(afterSleep(102_400n * SECOND, 2n ** 63n - 1n), [100n * SECOND, 2n ** 53n - 1n], 'so do long sleeps')
    t.strictSame(
      afterSleep(11_264n * MILLISECOND, SECOND, 11n * MILLISECOND),
      [11n * MILLISECOND, 10n * MILLISECOND, 10n * MILLISECOND],
      'no sleep is shortened below 10 ms',
    )
    t.strictSame(afterSleep(9n * MILLISECOND, 0n, -1024n), [9n * MILLISECOND, 0n, -1n], 'no sleep grows')

    const untouched = [
      caller(WAIT_FOR_STATE, 'time.After', SECOND),
      caller(`${SERVICES}/a.mayTimeOut`, 'time.NewTimer', SECOND),
      caller('hashicorp/yamux.keepalive', 'time.Sleep', SECOND),
    ]
    t.strictSame(besideWaits(...untouched), [SECOND, SECOND, SECOND], 'timeouts and other libraries keep their time')

    const backoff = caller('cenkalti/backoff/v4.(*defaultTimer).Start', 'time.NewTimer', 3072n * SECOND)
    const azapi: Caller[] = [
      caller('Azure/azure-sdk-for-go/sdk/azcore/internal/shared.Delay', 'time.After', 1024n * SECOND),
      caller('Azure/azure-sdk-for-go/sdk/azcore/runtime.(*retryPolicy).Do', 'time.After', 2048n * SECOND),
      { ...backoff, calls: [...backoff.calls, [RESET, 4096n * SECOND]] },
    ]
    t.strictSame(
      durationsOf(azapi, 'azure/azapi'),
      [SECOND, 2n * SECOND, 3n * SECOND, 4n * SECOND],
      'a timer that is used again is shortened again',
    )

    const withDecoy = assemble(architecture, [...azurermWaits, { ...caller(`${SERVICES}/a.b`, ''), hasDecoy: true }])
    const without = assemble(architecture, [...azurermWaits, caller(`${SERVICES}/a.b`, '')])
    const changedIn = (original: Buffer) =>
      [...fs.readFileSync(copyOf(project(t), original)).entries()].filter(([at, byte]) => byte !== original[at])
    t.strictSame(changedIn(withDecoy), changedIn(without), 'a constant that looks like a call stays as it is')
  })
}
