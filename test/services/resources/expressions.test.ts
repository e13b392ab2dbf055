import * as fc from 'fast-check'
import t from 'tap'
import { ArmError } from '../../../server/arm/errors.ts'
import { escapeTemplateString, parseTemplateString } from '../../../server/services/resources/templates/expression.ts'
import { FUNCTION_NAMES } from '../../../server/services/resources/templates/functions/index.ts'
import { GROUP, SUBSCRIPTION } from '../../support/azure.ts'
import { NETWORK, startToyAzure, TABLE } from '../../support/toy-service.ts'
import { DEPLOYMENT, deploy, outputOf, refusal, request, resource } from './support.ts'

t.test('functions give what Azure documents', async (t) => {
  const azure = await startToyAzure(t)
  for (const [expression, expected] of [
    ["concat('it''s ', 1, true())", "it's 1True"],
    ["CONCAT(createArray(1), createArray('b'))", [1, 'b']],
    ["uniqueString('tyeth')", 'zcztcwvu6iyg6'],
    ["format('{0}-{1:D3}-{2:N0} {{x}}', 'a', 7, 8175133)", 'a-007-8,175,133 {x}'],
    ["split('a,b;c', createArray(',', ';'))[2]", 'c'],
    ["union(json('{\"a\":{\"b\":1}}'), createObject('a', createObject('c', 2))).A", { b: 1, c: 2 }],
    ['intersection(range(1, 4), createArray(4, 2, 9))', [2, 4]],
    ['if(equals(1, 1), div(7, 2), div(1, 0))', 3],
    ["and(false(), fail('unused'))", false],
    ["indexOf('ABCdef', 'cD')", 2],
    ["padLeft(take('12345', 2), 4, '0')", '0012'],
    ["uri('http://contoso.org/first/azuredeploy.json', 'script.sh')", 'http://contoso.org/first/script.sh'],
    ["base64ToString(base64('é'))", 'é'],
    [
      "map(filter(range(0, 5), lambda('x', greater(lambdaVariables('x'), 2))), lambda('x', mul(lambdaVariables('x'), 2)))",
      [6, 8],
    ],
    ["reduce(range(1, 3), 0, lambda('sum', 'x', add(lambdaVariables('sum'), lambdaVariables('x'))))", 6],
    ["tryGet(createObject('a', 1), 'b')", null],
    ["dateTimeAdd('2020-04-07 14:53:14Z', '-P9D')", '2020-03-29 14:53:14Z'],
    ["utcNow('yyyy-MM-dd')", '2027-01-01'],
    ["resourceId('Microsoft.Network/virtualNetworks/subnets', 'Hub', 'a')", `${NETWORK}/subnets/a`],
    ["resourceId('other', 'Microsoft.Network/routeTables', 'routes')", TABLE.replace('/rg/', '/other/')],
    ["subscriptionResourceId('A.B/c', 'd')", `${SUBSCRIPTION}/providers/A.B/c/d`],
    ['deployment().name', 'main'],
    ["dateTimeAdd('2023-09-11T14:42:56Z', 'P2Y')", '2025-09-10T14:42:56Z'],
    ["dateTimeAdd('2027-01-31T00:00:00Z', 'P1MT1H')", '2027-03-02T01:00:00Z'],
    ["guid('a', 'b')", '2d796349-8c7e-55ec-9624-54ece82ed031'],
    ["subscriptionResourceId('Microsoft.Resources/resourceGroups', 'rg')", GROUP],
    [
      "managementGroupResourceId('m', 'A.B/c', 'd')",
      '/providers/Microsoft.Management/managementGroups/m/providers/A.B/c/d',
    ],
    ['indexFromEnd(range(1, 4), 2)', 3],
    ['tryIndexFromEnd(range(1, 4), 0)', null],
    ["tryIndexFromEnd(createArray(createObject('a', 1)), 1, 'a')", 1],
    ["tryGet(createObject('a', range(1, 4)), 'a', createObject('value', 1, 'fromEnd', true()))", 4],
    ["length(providers('Microsoft.Network', 'routeTables').apiVersions[0])", 10],
    ["providers('microsoft.network').namespace", 'Microsoft.Network'],
    [
      "roleDefinitions('Reader').id",
      `${SUBSCRIPTION}/providers/Microsoft.Authorization/roleDefinitions/acdd72a7-3385-48ef-bd42-f606fba81ae7`,
    ],
    ["pickZones('Microsoft.Compute', 'disks', 'westeurope', 2, 1)", ['2', '3']],
    [
      "parseCidr('172.16.5.9/22')",
      {
        network: '172.16.4.0',
        netmask: '255.255.252.0',
        broadcast: '172.16.7.255',
        firstUsable: '172.16.4.1',
        lastUsable: '172.16.7.254',
        cidr: 22,
      },
    ],
    [
      "parseCidr('fd00:1::/112')",
      {
        network: 'fd00:1::',
        netmask: 'ffff:ffff:ffff:ffff:ffff:ffff:ffff:0',
        firstUsable: 'fd00:1::',
        lastUsable: 'fd00:1::ffff',
        cidr: 112,
      },
    ],
    ["parseCidr('10.0.0.7/32').lastUsable", '10.0.0.7'],
    ["cidrSubnet('10.0.0.0/20', 24, 15)", '10.0.15.0/24'],
    ["cidrSubnet('fd00:1:2::/48', 52, 3)", 'fd00:1:2:3000::/52'],
    ["cidrHost('10.0.3.0/24', 253)", '10.0.3.254'],
    ["cidrHost('fd00::/64', 0)", 'fd00::1'],
  ]) {
    const { body } = await azure.call('PUT', DEPLOYMENT, request(outputOf(expression)))
    const { properties } = await azure.get(DEPLOYMENT)
    t.strictSame(body.error ?? properties.error ?? properties.outputs.result.value, [expected], expression)
  }
})

t.test('what lies outside a range is refused', async (t) => {
  const azure = await startToyAzure(t)
  for (const expression of [
    "parseCidr('10.0.0.0')",
    "cidrSubnet('10.0.0.0/20', 24, 16)",
    "cidrSubnet('10.0.0.0/20', 24, -1)",
    "cidrSubnet('10.0.0.0/20', 19, 0)",
    "cidrSubnet('10.0.0.0/20', 33, 0)",
    "cidrHost('10.0.3.0/24', 254)",
    "cidrHost('10.0.3.0/24', -1)",
    'indexFromEnd(range(1, 4), 5)',
    "pickZones('Microsoft.Compute', 'disks', 'westeurope', 2, 2)",
  ]) {
    const { error } = await deploy(azure, outputOf(expression))
    t.match(error, { code: 'InvalidTemplate', message: /function '\w+' expects/ }, expression)
  }
})

const seeded = { seed: 20270102, numRuns: 300 }
const quote = (text) => `'${text.replaceAll("'", "''")}'`
const expressions = (names) =>
  fc.letrec((tie) => ({
    any: fc.oneof(
      { maxDepth: 3 },
      fc.oneof(fc.string(), fc.integer({ min: -3, max: 9 })).map((value) => ({ kind: 'literal', value })),
      tie('call'),
      tie('access'),
    ),
    call: fc.record(
      { kind: fc.constant('call'), name: fc.constantFrom(...names), args: fc.array(tie('any'), { maxLength: 3 }) },
      { noNullPrototype: true },
    ),
    access: fc.record(
      { kind: fc.constant('access'), target: tie('call'), keys: fc.array(tie('any'), { minLength: 1, maxLength: 2 }) },
      { noNullPrototype: true },
    ),
  })).call
const print = (node) => {
  if (node.kind === 'literal') return typeof node.value === 'string' ? quote(node.value) : String(node.value)
  return node.kind === 'call'
    ? `${node.name}( ${node.args.map(print).join(' ,')})`
    : print(node.target) + node.keys.map((key) => `[${print(key)}]`).join('')
}

t.test('the parser reads back what is printed, and refuses all else clearly', async (t) => {
  await t.resolves(
    fc.assert(
      fc.property(
        expressions(['f', 'my.g']),
        (tree) => JSON.stringify(parseTemplateString(`[${print(tree)}]`)) === JSON.stringify(tree),
      ),
      seeded,
    ),
  )
  await t.resolves(
    fc.assert(
      fc.property(
        fc.string({ unit: fc.constantFrom(..."[]a'") }),
        (text) => parseTemplateString(escapeTemplateString(text)).value === text,
      ),
      seeded,
    ),
  )
  const isParsedOrRefused = (text) => {
    try {
      return parseTemplateString(`[${text}]`).kind !== undefined
    } catch (error) {
      return error instanceof ArmError && error.code === 'InvalidTemplate'
    }
  }
  await t.resolves(
    fc.assert(fc.property(fc.string({ unit: fc.constantFrom(..."f()[],.' -1é") }), isParsedOrRefused), seeded),
  )
  t.throws(() => parseTemplateString(`[${'f('.repeat(5000)}]`), /nested more than/)
})

t.test('any call of any function gives a value or an InvalidTemplate', async (t) => {
  const azure = await startToyAzure(t)
  const isSound = async (tree) => {
    const error = await refusal(azure, {
      resources: [resource('routeTables', 'a', { properties: { value: `[${print(tree)}]` } })],
    })
    return error === undefined || error.code === 'InvalidTemplate'
  }
  await t.resolves(fc.assert(fc.property(expressions(FUNCTION_NAMES), isSound), { ...seeded, numRuns: 1500 }))
})
