import { mkdtempSync } from 'node:fs'
import { availableParallelism } from 'node:os'
import { join } from 'node:path'
import { type Given, readGiven } from '../given/read.ts'
import { flagsFromEnvironment } from '../terraform/arguments.ts'
import { loadConfiguration } from '../terraform/configuration.ts'
import { allowancesOf } from '../wrapper/child-environment.ts'
import type { Program } from '../wrapper/programs.ts'
import { theirDataFolder } from '../wrapper/settings.ts'
import { PrivateStates } from '../wrapper/states.ts'
import { type Context, chooseProgram, createContext, type Surroundings } from './context.ts'
import { type CheckFlags, reproduction } from './flags.ts'
import { LifeCycle, WarmProviderLost } from './life-cycle.ts'
import { oldVersion } from './old-version.ts'
import { isObstacle, type Report } from './report.ts'
import { type Prepared, setUp } from './set-up.ts'
import { Subject } from './subject.ts'
import { sweep } from './sweep.ts'
import { Trial, type TrialOptions } from './trial.ts'
import { declaredInputs, type Inputs, resolveInputs } from './variables.ts'
import { secondsSince } from './words.ts'

/** One run of `check`. It fills in `report` as it goes, so that a failure half way still leaves one. */
export class Check {
  private readonly subject: Subject
  private readonly context: Context
  private readonly given: Given[]
  private readonly program: Program

  constructor(
    private readonly report: Report,
    private readonly flags: CheckFlags,
    private readonly surroundings: Surroundings,
  ) {
    const ownInputs = resolveInputs(flags.inputs, report.folder)
    this.program = chooseProgram(flags, report.folder)
    const inputs = [...resolveInputs(flagsFromEnvironment('apply', 'var', 'var-file'), report.folder), ...ownInputs]
    this.subject = this.subjectAt(report.folder, inputs, report.folder, theirDataFolder())
    this.given = flags.given.map(readGiven)
    this.context = createContext(surroundings, flags, this.program, this.given, this.subject.workspace)
  }

  async run(): Promise<void> {
    const { report, flags, subject } = this
    const prepared = await this.prepare()
    report.phases.push(...prepared.phases)
    report.findings.push(...prepared.obstacles)
    if (prepared.obstacles.length > 0) return

    const started = performance.now()
    const life = await this.live(prepared, { scenarios: flags.scenario, deadlineSeconds: flags.timeout }, flags.destroy)
    const { requests } = life.trial
    report.phases.push(...life.phases)
    report.findings.push(...life.findings)
    report.changes = life.changes
    report.storedOnly = [...new Set(requests.flatMap(({ notModelled = [] }) => notModelled))].sort()
    report.assumed = [...new Set(requests.flatMap(({ assumed = [] }) => assumed))].sort()
    report.retiring = [...new Set(requests.flatMap(({ retiring = [] }) => retiring))].sort()
    if (!flags.sweep) return
    if (!life.applied || life.findings.some(isObstacle)) {
      report.sweepSkipped =
        'The sweep was left out, because the configuration does not get through without any scenario.'
      return
    }
    report.sweep = await sweep(life, flags.noScenario, {
      jobs: flags.jobs ?? availableParallelism(),
      deadlineSeconds: flags.timeout ?? 120 + 3 * secondsSince(started),
      reproduce: (scenario) => reproduction(subject.shownPath(''), this.surroundings.secrets.mask(flags), scenario),
      live: (options, destroy) => this.live(prepared, options, destroy && flags.destroy),
    })
  }

  private subjectAt(folder: string, inputs: Inputs, shownAs: string, dataFolder?: string): Subject {
    const { home } = this.surroundings
    const options = {
      folder,
      stateDir: home,
      allowances: allowancesOf(this.flags),
      program: this.program,
      mirrorHome: mkdtempSync(join(home, 'first-')),
      theirDataFolder: dataFolder,
    }
    return new Subject(options, inputs, shownAs)
  }

  private prepare(): Promise<Prepared> {
    const { subject, flags, context } = this
    const other = (folder: string, inputs: Inputs, shownAs: string): Subject =>
      this.subjectAt(
        folder,
        declaredInputs(inputs, loadConfiguration(folder, { isTofu: () => this.program.isTofu() })),
        shownAs,
      )
    const old =
      flags.from === undefined ? undefined : oldVersion(flags.from, subject.folder, subject.inputs, context.home)
    return setUp(context, {
      given: this.given.map((entry) => ({
        ...entry,
        ...(entry.isFolder && { subject: other(entry.path, subject.inputs, entry.path) }),
      })),
      old: old && other(old.folder, old.inputs, flags.from ?? ''),
      states: new PrivateStates(context.home),
    })
  }

  /** One life cycle on a fresh emulator. If a warm provider ends, the whole of it is repeated with new ones for each command. */
  private async live(prepared: Prepared, options: TrialOptions, destroy: boolean): Promise<LifeCycle> {
    const { subject, context, flags } = this
    const lifeOptions = {
      given: prepared.givenKeys,
      skipDestroy: destroy ? undefined : '--no-destroy',
      listChanges: flags.from !== undefined,
      // The rows of a sweep have labels. They run side by side, which the user's command may not bear.
      smokeTest: flags.exec === undefined || options.label ? undefined : { command: flags.exec, guards: flags },
    }
    try {
      return await Trial.run(context, { ...options, start: prepared.start }, async (trial) => {
        const [started, isFirst] = [performance.now(), !subject.initialised]
        if (isFirst) context.progress.step('Running init')
        await trial.enter(subject)
        if (isFirst) this.report.phases.push({ name: 'init', status: 'passed', seconds: secondsSince(started) })
        return new LifeCycle(trial, lifeOptions).run()
      })
    } catch (error) {
      if (!(error instanceof WarmProviderLost)) throw error
      context.progress.say(
        `${options.label ?? ''}The provider process ended. Starting again, with a new one for each command.`,
      )
      return this.live(prepared, { ...options, cold: true }, destroy)
    }
  }
}
