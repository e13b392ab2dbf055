// npm run bench [-- PART...]: each figure beside its baseline from the same run.
import { availableParallelism, cpus, loadavg } from 'node:os'
import commandLine from './cli.ts'
import gateway from './gateway.ts'
import growth from './growth.ts'
import jobs from './jobs.ts'
import memory from './memory.ts'
import startUp from './start-up.ts'
import { HEADING, row, seconds } from './support/figures.ts'
import { stack, thousand, thousandOnOlder } from './terraform.ts'
import { sweep, waits } from './waits.ts'

const USUAL = { 'start-up': startUp, gateway, growth, jobs, memory, stack, thousand, cli: commandLine, waits, sweep }
/** This one adds eight minutes, so it runs only by name. */
const PARTS = { ...USUAL, 'thousand-older': thousandOnOlder }

const chosen = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(USUAL)
const unknown = chosen.find((name) => !Object.hasOwn(PARTS, name))
if (unknown) {
  console.error(`There is no part ${unknown}. The parts are ${Object.keys(PARTS).join(', ')}.`)
  process.exit(2)
}

const machine = `${availableParallelism()} cores of ${cpus()[0]?.model.trim()}`
console.log(`Node ${process.version} on ${machine}, with a load of ${loadavg()[0].toFixed(1)} at the start.\n`)
console.log(HEADING)
const durations = []
for (const name of chosen) {
  const took = await seconds(async () => {
    for await (const figure of await PARTS[name]()) console.log(row(figure))
  }).catch((error) => {
    console.error(`The part ${name} failed:`, error)
    process.exitCode = 1
  })
  if (took) durations.push(`${name} ${took.toFixed(0)} s`)
}
console.error(`\nTook: ${durations.join(', ')}.`)
