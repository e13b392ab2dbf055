import t from 'tap'
import { lifeCycle } from '../support/terraform.ts'

t.test('network managers, watchers and security perimeters', async (t) => {
  await lifeCycle(t, 'network-management', {
    import: { ignore: ['admin_password'] },
    afterApply: (stack) => t.same(stack.outputs(), { automatic_watcher: 'northeurope' }),
  })
})
