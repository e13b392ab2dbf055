import { join } from 'node:path'
import { BEFORE_ALL_RETIREMENTS } from '../arm/calendar.ts'
import { createGiven, publishOutputs } from '../given/create.ts'
import type { Given } from '../given/read.ts'
import { readText, writeText } from '../system/files.ts'
import { backendOf } from '../wrapper/backend.ts'
import { type PrivateStates, stateFileName, workspaceFolder } from '../wrapper/states.ts'
import type { Context } from './context.ts'
import { existingKeys } from './created.ts'
import { explain } from './explain.ts'
import type { Finding, Phase } from './report.ts'
import type { Subject } from './subject.ts'
import { type Start, Trial } from './trial.ts'
import { secondsSince } from './words.ts'

export interface Preparation {
  given: (Given & { subject?: Subject })[]
  old: Subject | undefined
  states: PrivateStates
}

export interface Prepared {
  start: Start
  /** The lower-cased IDs of the given resources. */
  givenKeys: ReadonlySet<string>
  phases: Phase[]
  /** Why the set-up failed. None of it is a verdict on the configuration under test. */
  obstacles: Finding[]
}

async function applyFirst(trial: Trial, phase: 'given' | 'from', subject: Subject): Promise<Finding[]> {
  await trial.enter(subject)
  const what = phase === 'given' ? 'A given folder' : 'The old configuration'
  return explain(trial, phase, await trial.terraform('apply')).map((finding) => ({
    ...finding,
    kind: finding.kind === 'not-implemented' ? finding.kind : 'cannot-run',
    cause: `${what} could not be applied. ${finding.cause}`,
  }))
}

async function applyGiven(trial: Trial, { given, states }: Preparation): Promise<Finding[]> {
  await createGiven(trial.engine, given)
  publishOutputs(states, given)
  for (const entry of given) {
    if (!entry.subject) continue
    const obstacles = await applyFirst(trial, 'given', entry.subject)
    if (obstacles.length > 0) return obstacles
    // The folder answers a terraform_remote_state that names its backend, and any that nothing else answers.
    const home = states.register(entry.subject.folder, backendOf(entry.subject.configuration.root, {}))
    for (const folder of [home, workspaceFolder(home, trial.context.workspace)]) {
      writeText(join(folder, stateFileName), readText(trial.stateFile) ?? '')
    }
    entry.outputs = trial.state().outputs
    publishOutputs(states, given)
  }
  return []
}

/** Builds what exists before the configuration under test: once, with no optional scenario on and nothing retired. */
export async function setUp(context: Context, preparation: Preparation): Promise<Prepared> {
  const prepared: Prepared = { start: {}, givenKeys: new Set(), phases: [], obstacles: [] }
  const { given, old } = preparation
  if (given.length === 0 && !old) return prepared

  async function phase(name: 'given' | 'from', work: () => Promise<Finding[]>): Promise<void> {
    if (prepared.obstacles.length > 0) return
    context.progress.step(name === 'given' ? 'Creating what is given' : 'Applying the old configuration')
    const started = performance.now()
    prepared.obstacles = await work()
    prepared.phases.push({
      name,
      status: prepared.obstacles.length > 0 ? 'failed' : 'passed',
      seconds: secondsSince(started),
    })
  }

  return Trial.run(context, { date: BEFORE_ALL_RETIREMENTS }, async (trial) => {
    if (given.length > 0) await phase('given', () => applyGiven(trial, preparation))
    prepared.givenKeys = existingKeys(trial.engine)
    if (old) await phase('from', () => applyFirst(trial, 'from', old))
    const state = old && prepared.obstacles.length === 0 ? readText(trial.stateFile) : undefined
    prepared.start = { cloud: trial.engine.cloud.core.store.capture(), state, requests: trial.requests }
    return prepared
  })
}
