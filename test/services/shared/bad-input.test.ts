import * as fc from 'fast-check'
import t from 'tap'
import { GROUP, idOf, location, startAzure } from '../../support/azure.ts'
import { callHost } from './support.ts'

const VAULT = idOf('Microsoft.KeyVault/vaults/shop')
const ACCOUNT = idOf('Microsoft.Storage/storageAccounts/shop')
const GUID = '00000000-0000-0000-0000-000000000001'
const disk = { name: 'a', lun: 0, createOption: 'Empty', managedDisk: { id: idOf('Microsoft.Compute/disks/a') } }
const profile = {
  osProfile: { adminPassword: 'a' },
  storageProfile: { imageReference: { publisher: 'a' }, osDisk: disk, dataDisks: [disk] },
  networkProfile: { networkInterfaces: [{ id: 'a' }] },
  extensionProfile: { extensions: [{ properties: {} }] },
}
const networkAcls = { virtualNetworkRules: [{ id: 'a' }] }
const accessPolicies = [{ objectId: 'a', permissions: { keys: ['get'] } }]
const identity = { type: 'UserAssigned', userAssignedIdentities: {} }
const x509_props = {
  subject: 'CN=a',
  sans: { dns_names: ['a'] },
  key_usage: ['cRLSign'],
  ekus: ['1.2'],
  validity_months: 1,
}

/** A valid request for each handler that reads its body. */
const REQUESTS = [
  [
    'PUT',
    ACCOUNT,
    { location, kind: 'StorageV2', sku: { name: 'Standard_GRS' }, identity, properties: { networkAcls } },
  ],
  ['PUT', `${ACCOUNT}/blobServices/default/containers/abc`, { properties: { metadata: { a: 'b' } } }],
  [
    'PUT',
    VAULT,
    { location, tags: { a: 'b' }, properties: { tenantId: 'a', createMode: 'default', networkAcls, accessPolicies } },
  ],
  ['PUT', `${VAULT}/accessPolicies/add`, { properties: { accessPolicies } }],
  ['PUT', `${VAULT}/secrets/a`, { properties: { value: 'a', attributes: { enabled: true } } }],
  ['PUT', idOf('Microsoft.Compute/virtualMachines/a'), { location, properties: profile }],
  [
    'PUT',
    idOf('Microsoft.Compute/virtualMachineScaleSets/a'),
    { location, properties: { virtualMachineProfile: profile } },
  ],
  ['PUT', idOf('Microsoft.Insights/components/a'), { location, identity, properties: { WorkspaceResourceId: 'a' } }],
  ['PUT', idOf('Microsoft.EventHub/namespaces/a'), { location, sku: { name: 'Basic' } }],
  [
    'PUT',
    `${VAULT}/providers/Microsoft.Insights/diagnosticSettings/a`,
    { properties: { workspaceId: 'a', logs: [{ category: 'a', enabled: true }] } },
  ],
  [
    'PUT',
    idOf(`Microsoft.Authorization/roleAssignments/${GUID}`),
    { properties: { principalId: GUID, roleDefinitionId: GUID } },
  ],
  ['PUT', idOf(`Microsoft.Authorization/roleDefinitions/${GUID}`), { properties: { roleName: 'a' } }],
  ['PUT', '/providers/Microsoft.Management/managementGroups/a', { properties: { details: { parent: { id: 'b' } } } }],
  [
    'PATCH',
    `${GROUP}/providers/Microsoft.Resources/tags/default`,
    { operation: 'Merge', properties: { tags: { a: 'b' } } },
  ],
  ['PUT', 'https://shop.vault.azure.net/secrets/b', { value: 'a', tags: {}, attributes: { enabled: true } }],
  ['PATCH', 'https://shop.vault.azure.net/secrets/b', { contentType: 'a', tags: {}, attributes: { exp: 1 } }],
  ['POST', 'https://shop.vault.azure.net/keys/b/create', { kty: 'EC', crv: 'P-256', key_ops: ['sign'] }],
  ['POST', 'https://shop.vault.azure.net/certificates/c/create', { policy: { key_props: { kty: 'EC' }, x509_props } }],
]

function pathsIn(value, path = []) {
  if (typeof value !== 'object') return []
  return Object.entries(value).flatMap(([key, item]) => [[...path, key], ...pathsIn(item, [...path, key])])
}

t.test('a field of the wrong type never meets a fault of the emulator', async (t) => {
  const azure = await startAzure(t)
  await azure.put(VAULT, { location })
  await azure.put(ACCOUNT, { location, sku: { name: 'Standard_LRS' } })
  const places = REQUESTS.flatMap(([method, url, body]) => pathsIn(body).map((path) => ({ method, url, body, path })))
  const wrong = fc.constantFrom(null, undefined, '', '/', -1, 1.5, true, [], [null], {})
  const property = fc.property(fc.constantFrom(...places), wrong, async ({ method, url, body, path }, value) => {
    const sent = JSON.parse(JSON.stringify(body))
    path.slice(0, -1).reduce((inner, key) => inner[key], sent)[path.at(-1)] = value
    const answer = await (url.startsWith('/') ? azure.call(method, url, sent) : callHost(azure, method, url, sent))
    return answer.status !== 422
  })
  await t.resolves(fc.assert(property, { seed: 1, numRuns: 1000 }))
})
