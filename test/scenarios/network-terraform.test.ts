import t from 'tap'
import { terraform } from '../support/terraform.ts'

t.test("Network's quirks, as the provider meets them", async (t) => {
  // delegation-actions-overwritten is on by default.
  const scenarios = ['policy-adds-dns-zone-group', 'private-endpoint-async-retryable', 'nic-reserved-180-seconds']
  const stack = await terraform(t, 'network-quirks', { emulator: { scenarios } })
  const { engine } = stack.emulator
  await stack.apply()
  const attempts = engine.requests
    .list()
    .filter(({ method, url }) => method === 'PUT' && /privateEndpoints\/\w+\?/.test(url))
  t.ok(attempts.length > 2, 'the provider creates a failed endpoint again')

  const { stdout } = await stack.plan()
  t.same(stdout.match(/(?<=# )\S+(?= will be)/g), ['azurerm_private_endpoint.blob', 'azurerm_subnet.guessed'])
  t.match(stdout, 'deployedByPolicy', 'policy-adds-dns-zone-group')
  t.match(stdout, '- "Microsoft.Network/virtualNetworks/subnets/action"', 'delegation-actions-overwritten')

  t.match((await stack.run(['destroy', '-auto-approve', '-refresh=false'])).output, 'NicReservedForAnotherVm')
  engine.cloud.clock.advance(180_000)
  await t.resolves(stack.destroy())
})
