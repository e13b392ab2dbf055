// @fastify/swagger-ui carries Swagger UI's built files without their notices. This records them, so that the build needs no network.
import { existsSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { spawnSync } from 'cross-spawn'
import { swaggerUi } from './notices.ts'
import { formatNotices, type Notice, readTrimmed, termsOf } from './package-notice.ts'

const SCRIPTS = ['swagger-ui-bundle.js', 'swagger-ui-standalone-preset.js']
/** In swagger-ui.css, which the list of bundled libraries does not cover. */
const STYLES = ['normalize.css', 'tachyons-sass']

const { version, noticesPath } = swaggerUi()
const scratch = mkdtempSync(join(tmpdir(), 'fauxzure-licences-'))
const folderOf = (name: string): string => join(scratch, 'node_modules', name)

function install(packages: readonly string[]): void {
  const flags = ['--prefix', scratch, '--ignore-scripts', '--no-audit', '--no-fund', '--legacy-peer-deps']
  if (spawnSync('npm', ['install', ...flags, ...packages], { stdio: 'inherit' }).status !== 0)
    throw new Error('npm could not install the packages.')
}

try {
  // The second brings most of the libraries that the first has bundled.
  install([`swagger-ui-dist@${version}`, `swagger-ui@<=${version}`])
  const built = folderOf('swagger-ui-dist')
  const listed = readTrimmed(built, 'log.bundle-sizes.swagger-ui.txt').match(/^[@\w][\w./-]*(?=: )/gm) ?? []
  const libraries = [...new Set([...listed, ...STYLES])].sort()
  const missing = libraries.filter((name) => !existsSync(folderOf(name)))
  if (missing.length > 0) install(missing)
  const notices: Notice[] = [
    { title: `Swagger UI ${version}, in swagger-ui/`, text: termsOf(built) },
    ...SCRIPTS.map((name) => ({ title: `${name}.LICENSE.txt`, text: readTrimmed(built, `${name}.LICENSE.txt`) })),
    ...libraries.map((name) => ({ title: `${name}, in Swagger UI`, text: termsOf(folderOf(name)) })),
  ]
  writeFileSync(noticesPath, formatNotices(notices))
} finally {
  rmSync(scratch, { recursive: true, force: true })
}
