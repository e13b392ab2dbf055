import { execFileSync } from 'node:child_process'
import { appendFileSync, cpSync, existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { builtInScenarios } from '../scenarios/index.ts'
import { packagePath } from '../server/package-files.ts'
import type { Parameter } from '../server/scenario-engine/scenario.ts'

const ENTRIES = ['server/library/index.ts', 'server/library/msw.ts']
const RELATIVE_IMPORT = /(?:from |import\()['"](\.[^'"]+)['"]/g

const comment = (text: string): string => `/** ${text.replaceAll('*/', '* /')} */`

function parameterType([name, { choices, description, default: value }]: [string, Parameter]): string {
  const type = choices?.map((choice) => JSON.stringify(choice)).join(' | ') ?? typeof value
  return `    ${comment(`${description} (default: ${JSON.stringify(value)})`)}\n    ${JSON.stringify(name)}: ${type}\n`
}

/** Makes a wrong scenario name or parameter a type error for users. */
function scenarioParameters(): string {
  const members = builtInScenarios.map(({ name, summary, parameters = {} }) => {
    const fields = Object.entries(parameters).map(parameterType).join('')
    return `  ${comment(summary)}\n  ${JSON.stringify(name)}: ${fields ? `{\n${fields}  }` : 'Record<string, never>'}\n`
  })
  return `export interface ScenarioParameters {\n${members.join('')}}\n`
}

/** Copies a source file's declarations, and those that they import. The rest of the server stays out of the package. */
function copyReachable(source: string, from: string, to: string): void {
  const file = source.replace(/\.ts$/, '.d.ts')
  if (existsSync(join(to, file))) return
  cpSync(join(from, file), join(to, file))
  for (const [, path = ''] of readFileSync(join(from, file), 'utf8').matchAll(RELATIVE_IMPORT)) {
    copyReachable(join(dirname(file), path), from, to)
  }
}

/** Writes the library's type declarations into a folder. */
export function buildTypes(folder: string): void {
  const scratch = mkdtempSync(join(tmpdir(), 'fauxzure-types-'))
  try {
    const flags = '--noEmit false --noCheck --declaration --emitDeclarationOnly --stripInternal --rootDir .'.split(' ')
    execFileSync(process.execPath, [packagePath('node_modules/typescript/bin/tsc'), ...flags, '--outDir', scratch], {
      cwd: packagePath(''),
      stdio: 'inherit',
    })
    for (const entry of ENTRIES) copyReachable(entry, scratch, folder)
    appendFileSync(join(folder, 'server/emulator/types.d.ts'), scenarioParameters())
  } finally {
    rmSync(scratch, { recursive: true, force: true })
  }
}
