import t from 'tap'
import { terraform } from '../../support/terraform.ts'

for (const rule of ['apim-duplicate-api-path', 'apim-policy-unknown-backend']) {
  t.test(rule, async (t) => {
    const stack = await terraform(t, rule)
    t.match((await stack.tryApply()).output, 'ValidationError')
    t.ok(stack.emulator.engine.requests.list().some((request) => request.rule === rule))
  })
}
