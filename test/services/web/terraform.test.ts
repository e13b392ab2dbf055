// App Service's refusals with the real provider. The life cycles are in test/slow/.
import { readFileSync } from 'node:fs'
import t from 'tap'
import { terraform } from '../../support/terraform.ts'

for (const name of ['web-slot-limit', 'web-subnet-not-delegated', 'region-not-offered-for-type']) {
  t.test(`${name} fails with the error in its first line`, async (t) => {
    const stack = await terraform(t, name)
    const [, expected] = readFileSync(`${stack.folder}/main.tf`, 'utf8').match(/^# expect: (.+)/)
    const { code, output } = await stack.tryApply()
    t.equal(code, 1)
    t.match(output, expected)
  })
}
