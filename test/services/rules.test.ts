import t from 'tap'
import { rulesOf } from '../../server/arm/rules/rules.ts'
import { builtInServices } from '../../server/services/index.ts'
import { startAzure } from '../support/azure.ts'

t.test('every constraint is well formed, and on a type that a service models', async (t) => {
  const { cloud } = (await startAzure(t)).engine
  t.doesNotThrow(() => cloud.core.types.all())
  const types = rulesOf(builtInServices).flatMap(({ cases }) => cases.flatMap(({ on }) => on))
  t.ok(types.length > 0)
  t.same(
    types.filter((type) => !cloud.type(type).isModelled),
    [],
  )
})
