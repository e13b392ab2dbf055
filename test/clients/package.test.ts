import fs from 'node:fs'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import t from 'tap'
import { packagePath } from '../../server/package-files.ts'
import { commitAll, project, userEnvironment, writeFiles } from '../support/command.ts'
import { run } from './support.ts'

const MAX_TARBALL_BYTES = 4_000_000
const root = packagePath('')

/** A user's project outside the checkout, with the stack case and Fauxzure installed from `source`. */
async function consumer(t, source) {
  const cwd = project(t, { 'package.json': '{"type":"module"}' })
  fs.cpSync(packagePath('test/stacks/stack'), join(cwd, 'stack'), { recursive: true })
  const withoutNpm = Object.entries(await userEnvironment(cwd)).filter(
    ([name]) => !/^npm_(package|lifecycle|config_(local_)?prefix)/i.test(name),
  )
  const env = Object.fromEntries(withoutNpm)
  await run('npm', ['install', '--save-dev', '--no-audit', '--prefer-offline', source], { cwd, env })
  t.same(
    fs.readdirSync(join(cwd, 'node_modules')).filter((name) => !name.startsWith('.')),
    ['fauxzure'],
    'it brings no other package',
  )
  const script = 'cd stack && terraform init && terraform apply -auto-approve'
  t.match(
    await run(join(cwd, 'node_modules/.bin/fauxzure'), ['run', '--', 'sh', '-c', script], { cwd, env }),
    'Resources: 8 added',
  )
  return { cwd, env }
}

t.test('the tarball', async (t) => {
  const folder = project(t)
  await run('npm', ['pack', '--pack-destination', folder], { cwd: root })
  const tarball = join(folder, fs.readdirSync(folder)[0])
  t.ok(fs.statSync(tarball).size < MAX_TARBALL_BYTES, `is ${fs.statSync(tarball).size} bytes`)
  t.notMatch(
    await run('tar', ['-tzf', tarball]),
    /\.(key|pem|map)$|conformance/m,
    'ships no key, source map or test result',
  )
  const { cwd, env } = await consumer(t, tarball)

  t.test('gives a library whose environment guards and serves Terraform', async (t) => {
    const example = /```js\n(.*?)```/s.exec(fs.readFileSync(packagePath('docs/library.md'), 'utf8'))[1]
    writeFiles(cwd, { 'example.test.js': example.replace("'infra'", "'stack'") })
    t.match(await run(process.execPath, ['--test-reporter=tap', 'example.test.js'], { cwd, env }), '# pass 1')
    t.same(fs.readdirSync(join(cwd, 'stack')), ['main.tf'], "the user's folder is untouched")
  })

  t.test('serves its dashboard and API pages, and works with msw', async (t) => {
    fs.symlinkSync(fs.realpathSync(packagePath('node_modules/msw')), join(cwd, 'node_modules/msw'))
    const script = `
      import { startEmulator } from 'fauxzure'
      import { azureHandlers } from 'fauxzure/msw'
      import { setupServer } from 'msw/node'
      const emulator = await startEmulator({ fixtures: ['hub-network'] })
      const pages = ['', 'dashboard/main.js', 'docs', 'docs/static/swagger-ui-bundle.js', 'openapi.json']
      for (const page of pages) console.log((await fetch(emulator.url + '/_fauxzure/' + page)).status)
      setupServer(...azureHandlers(emulator)).listen({ onUnhandledFrame: 'error' })
      console.log((await fetch('https://management.azure.com' + emulator.resources()[0].id + '?api-version=2022-09-01')).status)
      await emulator.close()`
    t.equal(await run(process.execPath, ['--input-type=module', '-e', script], { cwd, env }), '200\n'.repeat(6))
  })

  t.test('has types that know every scenario and parameter', async (t) => {
    const compilerOptions = {
      strict: true,
      module: 'nodenext',
      noEmit: true,
      types: ['node'],
      typeRoots: [packagePath('node_modules/@types')],
    }
    writeFiles(cwd, {
      'tsconfig.json': JSON.stringify({ compilerOptions, files: ['use.ts'] }),
      'use.ts': `
        import { type Snapshot, startEmulator } from 'fauxzure'
        const emulator = await startEmulator()
        emulator.scenarios.enable('dropped-connection', { params: { when: 'after' }, times: 1 })
        export const saved: Snapshot = emulator.snapshot()
        export const statuses: number[] = emulator.requests().map(({ status }) => status)
        // @ts-expect-error
        emulator.scenarios.enable('droped-connection')
        // @ts-expect-error
        emulator.scenarios.enable('dropped-connection', { params: { when: 'never' } })
        // @ts-expect-error
        emulator.engine`,
    })
    t.equal(await run(process.execPath, [packagePath('node_modules/typescript/bin/tsc')], { cwd }), '')
  })
})

t.test('a git URL', async (t) => {
  const cwd = project(t)
  const files = await run('git', ['ls-files', '-z', '--cached', '--others', '--exclude-standard'], { cwd: root })
  for (const file of files.split('\0'))
    if (file && fs.existsSync(join(root, file))) fs.cpSync(join(root, file), join(cwd, file))
  commitAll(cwd)
  await consumer(t, `git+${pathToFileURL(cwd)}`)
})
