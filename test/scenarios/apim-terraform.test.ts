import t from 'tap'
import { terraform } from '../support/terraform.ts'

t.test('the quirks, one after another', async (t) => {
  const stack = await terraform(t, 'apim-quirks')
  const { engine } = stack.emulator
  const fired = (name) => engine.requests.list().some(({ scenarios }) => scenarios.includes(name))
  // Terraform wraps its messages.
  const failure = async (result) => (await result).output.replace(/[\s│]+/g, ' ')

  engine.scenarios.enable('apim-parallel-write-412')
  let parts = 'subscriptions'
  t.match(await failure(stack.tryApply({ parts })), /412.*PreconditionFailed/, 'apim-parallel-write-412')
  const { id } = stack.attributes('azurerm_api_management.this')
  t.same(
    [fired('apim-sample-content'), engine.cloud.children(id, 'apis')],
    [true, []],
    'the provider deletes the samples',
  )

  engine.scenarios.enable('apim-404-while-polling')
  parts += ' import vault policy'
  const oneByOne = await failure(stack.run(['apply', '-auto-approve', '-parallelism=1'], { parts }))
  t.notMatch(oneByOne, /status 412|PreconditionFailed/, 'one write at a time is the way out')
  t.match(oneByOne, 'Api not found', 'apim-404-while-polling')
  t.match(oneByOne, 'NamedValue not found')
  engine.scenarios.disable('apim-parallel-write-412')
  await stack.apply({ parts })

  t.match((await stack.plan({ parts })).output, /policy.this\[0\] will be updated/, 'apim-policy-reformatted')
  engine.scenarios.enable('apim-api-still-locked')
  t.match(await failure(stack.tryApply({ parts, release: '2' })), 'Operation on the API is in progress')
  engine.scenarios.disable('apim-api-still-locked')
  await stack.apply({ parts, release: '2' })
  await stack.expectEmptyPlan({ parts, release: '2' })

  engine.scenarios.enable('apim-holds-subnet')
  t.match(await failure(stack.run(['destroy', '-auto-approve'])), 'InUseSubnetCannotBeDeleted', 'apim-holds-subnet')
  engine.advanceClock(3_600_000)
  await stack.destroy()
  t.match(await failure(stack.tryApply({ location: 'northeurope' })), 'ServiceAlreadyExistsInSoftDeletedState')

  await stack.destroy({ location: 'northeurope' })
  engine.scenarios.enable('apim-restore-too-soon', { params: { seconds: 7200 }, times: 1 })
  await stack.apply()
  t.ok(fired('apim-restore-too-soon'), 'the provider rides out a refused restore')
})
