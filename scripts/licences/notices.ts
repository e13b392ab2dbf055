import { existsSync } from 'node:fs'
import { packagePath } from '../../server/package-files.ts'
import { formatNotices, manifestOf, type Notice, readTrimmed, termsOf } from './package-notice.ts'

const INTRODUCTION = "Fauxzure's own licence is in LICENSE. The files in this folder also hold the libraries below."
const PACKAGE_FOLDER = /^.*[/\\]node_modules[/\\](@[^/\\]+[/\\])?[^/\\]+/

/** The version of Swagger UI whose built files @fastify/swagger-ui carries, and where its notices are kept. */
export function swaggerUi(): { version: string; noticesPath: string } {
  const version = manifestOf(packagePath('node_modules/@fastify/swagger-ui')).devDependencies?.['swagger-ui-dist'] ?? ''
  return { version, noticesPath: packagePath(`scripts/licences/swagger-ui-${version}.txt`) }
}

function swaggerUiNotices(): string {
  const { version, noticesPath } = swaggerUi()
  if (existsSync(noticesPath)) return readTrimmed(noticesPath)
  throw new Error(`Swagger UI ${version} has no notices yet. Run: npx tsx scripts/licences/record-swagger-ui.ts`)
}

function noticesOf(files: readonly string[]): Notice[] {
  const folderOf = (file: string): string | undefined => PACKAGE_FOLDER.exec(file)?.[0]
  // A checkout that npm builds may itself lie below a node_modules.
  const own = folderOf(packagePath('package.json'))
  return [...new Set(files.flatMap((file) => folderOf(file) ?? []))]
    .filter((folder) => folder !== own)
    .map((folder) => {
      const { name, version } = manifestOf(folder)
      const sources = files.filter((file) => folderOf(file) === folder && existsSync(file))
      return { title: `${name} ${version}`, text: termsOf(folder, sources) }
    })
}

/** The licence notices of the libraries from which these files come, and of Swagger UI. */
export function thirdPartyNotices(bundledFiles: Iterable<string>): string {
  return `${[INTRODUCTION, formatNotices(noticesOf([...bundledFiles].sort())), swaggerUiNotices()].join('\n\n')}\n`
}
