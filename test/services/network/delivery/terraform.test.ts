import t from 'tap'
import { terraform } from '../../../support/terraform.ts'

t.test('a security group that blocks the management ports fails the gateway', async (t) => {
  const stack = await terraform(t, 'appgw-nsg-blocks-management-ports')
  t.match((await stack.tryApply()).output, 'ApplicationGatewaySubnetInboundTrafficBlockedByNetworkSecurityGroup')
})
