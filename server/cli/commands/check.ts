import { setMaxListeners } from 'node:events'
import { writeFileSync } from 'node:fs'
import { dirname, extname } from 'node:path'
import { builtInScenarios } from '../../../scenarios/index.ts'
import { Rules, rulesOf } from '../../arm/rules/rules.ts'
import { Store } from '../../arm/store/store.ts'
import { Check } from '../../check/check.ts'
import type { CheckFlags } from '../../check/flags.ts'
import { junitReport } from '../../check/formats/junit.ts'
import { markdownReport } from '../../check/formats/markdown.ts'
import { terminalReport } from '../../check/formats/terminal.ts'
import { Progress } from '../../check/progress.ts'
import { type Report, verdictOf } from '../../check/report.ts'
import { Secrets } from '../../check/secrets.ts'
import { secondsSince } from '../../check/words.ts'
import { UserError } from '../../common/user-error.ts'
import { withScenarioFiles } from '../../scenario-engine/scenario-files.ts'
import { scenariosAtStartUp } from '../../scenario-engine/start-up.ts'
import { builtInServices } from '../../services/index.ts'
import { isFolder } from '../../system/files.ts'
import { exitCodeFor } from '../../system/foreground.ts'
import { describeFailure, notify } from '../../system/messages.ts'
import { temporaryFolder } from '../../system/temporary-folder.ts'

const formats = {
  terminal: terminalReport,
  json: (report: Report): string => JSON.stringify(report, null, 2),
  junit: junitReport,
  markdown: markdownReport,
}
type Format = keyof typeof formats
const formatsByEnding: Record<string, Format> = { '.json': 'json', '.xml': 'junit', '.md': 'markdown' }

function formatOfFile(path: string): Format {
  const format = formatsByEnding[extname(path).toLowerCase()]
  if (!format) throw new UserError(`--report ${path}: the name must end in .json, .xml or .md.`)
  if (!isFolder(dirname(path))) throw new UserError(`--report ${path}: there is no folder ${dirname(path)}.`)
  return format
}

/** Throws for a wrong scenario or rule, which should not have to wait for the set-up to be told. */
async function checkScenariosAndRules({ scenario, noScenario, noRule }: CheckFlags): Promise<void> {
  const options = { ...(await withScenarioFiles(builtInScenarios, scenario)), disabledScenarios: noScenario }
  scenariosAtStartUp(builtInScenarios, options, new Store())
  new Rules(rulesOf(builtInServices), noRule)
}

export async function check(folder: string, flags: CheckFlags & { format: Format; report: string[] }): Promise<void> {
  const files = flags.report.map((path) => ({ path, format: formatOfFile(path) }))
  const report: Report = {
    ...verdictOf([]),
    folder,
    seconds: 0,
    phases: [],
    findings: [],
    storedOnly: [],
    assumed: [],
    retiring: [],
  }
  const secrets = new Secrets()
  const progress = new Progress((text) => secrets.maskText(text))
  const interruption = new AbortController()
  const { signal } = interruption
  setMaxListeners(0, signal)
  for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(name, () => interruption.abort(name))

  const scratch = temporaryFolder()
  try {
    await checkScenariosAndRules(flags)
    await new Check(report, flags, { home: scratch.path, signal, progress, secrets }).run()
  } catch (error) {
    report.findings.push({
      kind: 'cannot-run',
      phase: 'init',
      cause: describeFailure(error),
      details: [],
      scenarios: [],
    })
  } finally {
    scratch.remove()
    progress.show('')
  }
  if (signal.aborted) process.exit(exitCodeFor(signal.reason))

  const final = secrets.mask({ ...report, ...verdictOf(report.findings, report.sweep), seconds: secondsSince(0) })
  process.exitCode = final.exitCode
  // A mistake that stops everything is one line on standard error, as with every other command.
  if (flags.format === 'terminal' && final.phases.length === 0) notify(final.findings[0]?.cause ?? '')
  else console.log(formats[flags.format](final))
  for (const { path, format } of files) writeFileSync(path, `${formats[format](final)}\n`)
}
