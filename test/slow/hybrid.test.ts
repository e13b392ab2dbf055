import t from 'tap'
import { lifeCycle, terraform } from '../support/terraform.ts'

t.test('Virtual WAN, ExpressRoute and route servers', (t) =>
  lifeCycle(t, 'hybrid-wan', { import: { ignore: ['azurerm_express_route_circuit_peering.shared_key'] } }),
)

// A stack of its own, since the provider keeps its real waits while this scenario is on.
t.test('the provider rides out hub-routing-lags', async (t) => {
  const stack = await terraform(t, 'hybrid-lagging-hub', { emulator: { scenarios: ['hub-routing-lags:seconds=20'] } })
  await stack.apply()
  const lagging = stack.emulator.engine.requests
    .list()
    .filter(({ method, scenarios }) => method === 'GET' && scenarios?.includes('hub-routing-lags'))
  t.ok(lagging.length > 0, 'the provider saw a hub whose routing was not ready')
  await t.resolves(stack.expectEmptyPlan())
})

t.test('deployments and connections of a network manager', (t) => lifeCycle(t, 'network-manager-deployment'))

t.test('a gateway connects to a circuit only once its provider has provisioned it', async (t) => {
  const stack = await terraform(t, 'hybrid-carried-circuit')
  t.match((await stack.tryApply()).output, 'ServiceProviderNotProvisioned')
  stack.emulator.engine.scenarios.enable('express-route-provider-provisions')
  await t.resolves(stack.apply())
  await t.resolves(stack.destroy())
})

t.test('firewalls, policies, IP groups and Bastion', async (t) => {
  await lifeCycle(t, 'hybrid-firewall', {
    afterApply: (stack) => t.same(stack.outputs(), { private_address: '10.0.0.4', groups_found: ['offices'] }),
  })
})

t.test('VPN gateways, sites and server configurations', async (t) => {
  await lifeCycle(t, 'hybrid-vpn', {
    import: { ignore: ['azurerm_vpn_server_configuration.radius.server.secret'] },
    afterApply: (stack) => t.same(stack.outputs(), { bgp_addresses: ['10.1.255.4', '10.1.255.5'] }),
  })
})
