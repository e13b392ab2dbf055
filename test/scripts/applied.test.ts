// What the coverage page calls verified comes from tests that passed.
import { spawnSync } from 'node:child_process'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import t from 'tap'
import { APPLIED_RECORD } from '../../scripts/docs/applied.ts'
import { packagePath } from '../../server/package-files.ts'

const node = (args, env = {}) =>
  spawnSync(process.execPath, ['--import=tsx', ...args], { env: { ...process.env, ...env }, encoding: 'utf8' })

t.test('only a test that passed reports what it applied', async (t) => {
  const tests = `
    import t from 'tap'
    import { reportApplied } from '${pathToFileURL(packagePath('test/support/applied.ts'))}'
    const endings = { passes: (t) => t.pass(), fails: (t) => t.fail(), throws: () => Promise.reject(new Error()) }
    for (const [name, end] of Object.entries(endings)) {
      t.test(name, async (t) => {
        const types = new Set()
        reportApplied(t, types)
        types.add(name)
        await end(t)
      })
    }`
  const folder = t.testdir({ 'tests.mjs': tests })
  const report = join(folder, 'applied')
  node([join(folder, 'tests.mjs')], { FAUXZURE_TEST_APPLIED: report })
  t.equal(readFileSync(report, 'utf8'), 'passes\n')
})

t.test('the docs are out of date when the tests no longer apply a resource of the record', async (t) => {
  const names = readFileSync(packagePath(APPLIED_RECORD), 'utf8').trim().split('\n')
  const folder = t.testdir({
    same: [...names.toReversed(), ...names, 'random_id'].join('\n'),
    fewer: names.slice(1).join('\n'),
  })
  const check = (name) => node([packagePath('scripts/docs/main.ts'), '--check', '--applied', join(folder, name)])
  t.notMatch(check('same').stderr, APPLIED_RECORD, 'order, repeats and other providers do not matter')
  t.match(check('fewer'), { status: 1, stderr: /coverage\.md is out of date.*applied-resources\.txt is out of date/s })
})
