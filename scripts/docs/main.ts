// npm run docs: writes the generated pages.
import { writeFileSync } from 'node:fs'
import { Command } from 'commander'
import { builtInScenarios } from '../../scenarios/index.ts'
import { createEngine } from '../../server/emulator/create-engine.ts'
import { packagePath } from '../../server/package-files.ts'
import { scenarioSchema } from '../../server/scenario-engine/scenario-schema.ts'
import { readText } from '../../server/system/files.ts'
import { APPLIED_RECORD, readApplied } from './applied.ts'
import { coveragePage } from './coverage.ts'
import { refusalPage, scenarioPage } from './known-facts.ts'

const flags = new Command('docs')
  .option('--check', 'write nothing, and fail if a file is out of date')
  .option(
    '--applied <FILE>',
    'take what is verified from the file that FAUXZURE_TEST_APPLIED named in a run of the tests',
  )
  .parse()
  .opts<{ check?: true; applied?: string }>()

const engine = createEngine()
const applied = readApplied(flags.applied ?? packagePath(APPLIED_RECORD))
const files = {
  'docs/scenario-catalogue.md': scenarioPage(builtInScenarios),
  'docs/refusals.md': refusalPage(engine.rules.list()),
  'docs/coverage.md': coveragePage(engine.cloud.core.types, applied),
  'docs/scenario.schema.json': `${JSON.stringify(scenarioSchema(builtInScenarios), null, 2)}\n`,
  [APPLIED_RECORD]: applied.map((name) => `${name}\n`).join(''),
}

for (const [name, content] of Object.entries(files)) {
  if (!flags.check) {
    writeFileSync(packagePath(name), content)
  } else if (readText(packagePath(name)) !== content) {
    console.error(`${name} is out of date. Run "npm run docs${flags.applied ? ` -- --applied ${flags.applied}` : ''}".`)
    process.exitCode = 1
  }
}
