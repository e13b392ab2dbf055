import { BlockList } from 'node:net'
import * as fc from 'fast-check'
import t from 'tap'
import {
  blockOf,
  contains,
  findOverlap,
  formatCidr,
  overlaps,
  parseAddress,
  parseCidr,
} from '../../../../server/services/network/cidr.ts'
import { admits } from '../../../../server/services/network/traffic.ts'
import { body, HUB, net, securityRule, startNetwork, subnet } from './support.ts'

const SEEDED = { seed: 1, numRuns: 300 }
const blocks = fc
  .tuple(fc.bigInt(0n, 0xffffn), fc.integer({ min: 16, max: 29 }))
  .map(([host, length]) => blockOf('IPv4', 0x0a000000n + host, length))

t.test('a block survives being written and read, and holds what Node says it holds', async (t) => {
  const cases = fc.oneof(
    fc.tuple(fc.ipV4(), fc.ipV4(), fc.nat(32)),
    fc.tuple(fc.ipV6(), fc.ipV6(), fc.nat(128)).filter(([a, b]) => !`${a}${b}`.includes('.')),
  )
  const property = fc.property(cases, ([base, other, length]) => {
    const block = parseCidr(`${base}/${length}`)
    const list = new BlockList()
    const family = block.version.toLowerCase()
    list.addSubnet(base, length, family)
    const again = parseCidr(formatCidr(block))
    return (
      again.isAligned &&
      again.first === block.first &&
      contains(block, parseAddress(other)) === list.check(other, family)
    )
  })
  await t.resolves(fc.assert(property, SEEDED))
})

t.test('only CIDR notation is a block', async (t) => {
  for (const text of ['', '10.0.0.0', '10.0.0/24', '10.0.0.0/33', '010.0.0.0/8', '10.0.0.0/8 ', 'fe80::%1/64'])
    t.equal(parseCidr(text), undefined, text)
})

t.test('an overlap is found if any two blocks have one', async (t) => {
  const property = fc.property(
    fc.array(blocks, { maxLength: 6 }),
    (all) => Boolean(findOverlap(all)) === all.some((a, index) => all.slice(index + 1).some((b) => overlaps(a, b))),
  )
  await t.resolves(fc.assert(property, SEEDED))
})

t.test('a subnet is accepted exactly when it overlaps no other', async (t) => {
  const azure = await startNetwork(t)
  const held = ['10.0.0.0/24', '10.0.1.0/24'].map(parseCidr)
  const wrong = []
  for (const [index, block] of (await fc.sample(blocks, SEEDED)).entries()) {
    const { status } = await azure.call('PUT', `${HUB}/subnets/s${index}`, subnet(formatCidr(block)))
    if ((status === 400) !== held.some((other) => overlaps(block, other))) wrong.push(formatCidr(block))
    if (status !== 400) held.push(block)
  }
  t.same(wrong, [])
})

t.test('a security group admits traffic by the first rule for each port', async (t) => {
  const azure = await startNetwork(t)
  const securityRules = [
    { priority: 100, access: 'Deny', destinationPortRange: '25' },
    { priority: 110, sourceAddressPrefix: 'Internet', destinationPortRange: '20-30' },
    {
      priority: 120,
      sourceAddressPrefix: 'GatewayManager',
      destinationPortRange: '',
      destinationPortRanges: ['31-40', '41'],
    },
    { priority: 130, sourceAddressPrefix: '203.0.113.0/24', destinationAddressPrefix: 'VirtualNetwork' },
  ].map((rule) => ({ name: `r${rule.priority}`, ...securityRule(rule) }))
  await azure.put('networkSecurityGroups/nsg', body({ securityRules }))
  for (const [expected, traffic] of [
    [true, { source: 'GatewayManager', ports: [26, 41] }],
    [false, { source: 'GatewayManager', ports: [25, 41] }],
    [false, { source: 'GatewayManager', ports: [26, 42] }],
    [false, { source: 'Internet', ports: 31 }],
    [false, { source: 'Internet', ports: 20, protocol: 'Udp' }],
    [true, { source: '203.0.113.9', destination: '10.0.0.0/24', ports: 443 }],
    [false, { source: '203.0.114.9', ports: 443 }],
    [true, { source: '10.0.1.4', destination: '10.0.0.4', ports: 8080 }],
    [false, { source: 'VirtualNetwork', ports: 8080, ignoresDefaultRules: true }],
    [true, { direction: 'Outbound', destination: 'Storage', ports: 443 }],
  ]) {
    t.equal(
      admits(azure.engine.cloud, net('networkSecurityGroups/nsg'), { direction: 'Inbound', ...traffic }),
      expected,
      JSON.stringify(traffic),
    )
  }
})
