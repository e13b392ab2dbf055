import t from 'tap'
import { GROUP, idOf, location, SUBSCRIPTION, startAzure } from '../../support/azure.ts'

const IDENTITY = idOf('Microsoft.ManagedIdentity/userAssignedIdentities/app')
const RELAY = idOf('Microsoft.Relay/namespaces/relay')
const CONNECTION = `${RELAY}/hybridConnections/database`
const KEYS = `${RELAY}/authorizationRules/RootManageSharedAccessKey/listKeys`
const guid = (digit) => `00000000-0000-0000-0000-00000000000${digit}`
const on = (scope, path) => `${scope}/providers/Microsoft.Authorization/${path}`
const lastAssumed = (azure) => azure.engine.requests.list().at(-1).assumed

t.test('a lock covers all below it, at every scope', async (t) => {
  const azure = await startAzure(t)
  await azure.put(RELAY, { location })
  for (const scope of [SUBSCRIPTION, GROUP, RELAY, CONNECTION]) {
    await azure.put(CONNECTION, {})
    const lock = on(scope, 'locks/keep')
    t.equal((await azure.call('PUT', lock, { properties: { level: 'CanNotDelete' } })).status, 201)
    for (const path of [GROUP, RELAY, CONNECTION]) await azure.refuses('scope-locked', 'DELETE', path)
    await azure.put(CONNECTION, {})
    await azure.post(KEYS)
    await azure.put(lock, { properties: { level: 'ReadOnly' } })
    t.match((await azure.refuses('scope-locked', 'PUT', CONNECTION, {})).body.error.message, `locked: '${scope}'`)
    t.equal((await azure.call('POST', KEYS)).status, scope === CONNECTION ? 200 : 409)
    t.equal((await azure.get(on(RELAY, 'locks'))).value.length, 1)
    await azure.post(`${SUBSCRIPTION}/providers/Microsoft.Web/register`)
    await azure.delete(lock)
    await azure.delete(CONNECTION)
  }
  await azure.put(on(RELAY, 'locks/keep'), { properties: { level: 'ReadOnly' } })
  await azure.put(`${RELAY}2`, { location })
  await azure.delete(`${RELAY}2`)
})

t.test('identities keep their principals', async (t) => {
  const azure = await startAzure(t)
  const both = { type: 'SystemAssigned, UserAssigned', userAssignedIdentities: { [IDENTITY]: {} } }
  const holder = idOf('Contoso.Things/things/one')
  await azure.refuses('user-identity-missing', 'PUT', holder, { location, identity: both })
  const { principalId, clientId } = (await azure.put(IDENTITY, { location })).properties
  t.match((await azure.put(IDENTITY, { location })).properties, { principalId, clientId })
  const { identity } = await azure.put(holder, { location, identity: both })
  t.same(identity.userAssignedIdentities, { [IDENTITY]: { principalId, clientId } })
  t.equal(
    (await azure.get(`${holder}/providers/Microsoft.ManagedIdentity/identities/default`)).properties.principalId,
    identity.principalId,
  )
  await azure.delete(IDENTITY)
  t.same((await azure.put(holder, { location, identity: both })).identity, identity)
  t.notOk((await azure.patch(holder, { identity: { type: 'SystemAssigned' } })).identity.userAssignedIdentities)
  t.notOk((await azure.patch(holder, { identity: { type: 'None' } })).identity)
  t.not(
    (await azure.patch(holder, { identity: { type: 'SystemAssigned' } })).identity.principalId,
    identity.principalId,
  )
})

t.test('roles and their assignments', async (t) => {
  const azure = await startAzure(t)
  const named = async (name) => (await azure.get(on(GROUP, `roleDefinitions?$filter=roleName eq '${name}'`))).value[0]
  const reader = await named('reader')
  t.equal(reader.id, on(SUBSCRIPTION, 'roleDefinitions/acdd72a7-3385-48ef-bd42-f606fba81ae7'))
  t.notOk(lastAssumed(azure))
  const rare = await named('Rare Role')
  t.same(lastAssumed(azure), ['The role Rare Role'])
  t.equal((await azure.get(rare.id)).properties.roleName, 'Rare Role')

  const custom = await azure.put(on(GROUP, `roleDefinitions/${guid(1)}`), { properties: { roleName: 'Restarter' } })
  t.equal((await named('Restarter')).id, custom.id)
  await azure.refuses('role-name-taken', 'PUT', on(GROUP, `roleDefinitions/${guid(2)}`), {
    properties: { roleName: 'Restarter' },
  })
  const grant = (role, principalId = guid(9)) => ({ properties: { roleDefinitionId: role.id, principalId } })
  const [first, second] = [1, 2].map((digit) => on(GROUP, `roleAssignments/${guid(digit)}`))
  await azure.refuses('role-assignment-principal-invalid', 'PUT', first, grant(custom, IDENTITY))
  await azure.put(first, grant(custom))
  await azure.put(first, grant(custom))
  await azure.refuses('role-assignment-exists', 'PUT', second, grant(custom))
  await azure.refuses('role-assignment-changed', 'PUT', first, grant(reader))
  await azure.put(second, grant(reader))
  t.equal((await azure.get(on(SUBSCRIPTION, 'roleAssignments'))).value.length, 2)
  t.equal((await azure.get(on(SUBSCRIPTION, 'roleAssignments?$filter=atScope()'))).value.length, 0)
  await azure.refuses('role-delete-assigned', 'DELETE', custom.id)
  await azure.delete(first)
  await azure.delete(custom.id)

  t.equal((await azure.call('PUT', on(RELAY, `roleAssignments/${guid(3)}`), grant(reader))).status, 404)
  const outside = RELAY.replace(GROUP, `${GROUP}-hub`)
  await azure.put(on(outside, `roleAssignments/${guid(3)}`), grant(reader))
  t.ok(lastAssumed(azure).includes(outside))
})

t.test('a role that is no GUID is refused unless the rule is turned off', async (t) => {
  const rule = 'role-assignment-role-invalid'
  const id = on(GROUP, `roleAssignments/${guid(1)}`)
  const grant = { properties: { roleDefinitionId: 'Reader', principalId: guid(9) } }
  t.match(await (await startAzure(t)).refuses(rule, 'PUT', id, grant), {
    status: 400,
    body: { error: { code: 'InvalidRoleDefinitionId', message: "The role definition ID 'Reader' is not valid." } },
  })
  await t.resolves((await startAzure(t, { disabledRules: [rule] })).put(id, grant))
})

t.test('management groups form a tree, and a subscription is in one of them', async (t) => {
  const azure = await startAzure(t)
  const group = (name) => `/providers/Microsoft.Management/managementGroups/${name}`
  const below = (name) => ({ properties: { details: { parent: { id: group(name) } } } })
  await azure.put(group(1), {})
  for (const level of [2, 3, 4, 5, 6]) await azure.put(group(level), below(level - 1))
  await azure.refuses('management-group-too-deep', 'PUT', group(7), below(6))
  await azure.refuses('management-group-too-deep', 'PUT', group(1), below(2))
  await azure.put(group(6) + SUBSCRIPTION)
  await azure.refuses('management-group-not-empty', 'DELETE', group(6))
  await azure.put(group(5) + SUBSCRIPTION)
  t.same(
    (await azure.get(`${group(5)}?$expand=children`)).properties.children.map(({ id }) => id),
    [group(6), SUBSCRIPTION],
  )
  await azure.delete(group(6))
})

t.test('diagnostic settings', async (t) => {
  const azure = await startAzure(t)
  const account = idOf('Microsoft.Storage/storageAccounts/shop')
  await azure.put(account, { location, sku: { name: 'Standard_LRS' } })
  const setting = (scope, name) => `${scope}/providers/Microsoft.Insights/diagnosticSettings/${name}`
  const sending = (category) => ({ properties: { storageAccountId: account, logs: [{ category, enabled: true }] } })
  const blobs = `${account}/blobServices/default`
  await azure.refuses('diagnostic-category-unsupported', 'PUT', setting(account, 'a'), sending('StorageRead'))
  await azure.put(setting(blobs, 'a'), sending('StorageRead'))
  await azure.refuses('diagnostic-sink-reused', 'PUT', setting(blobs, 'b'), sending('StorageRead'))
  await azure.put(setting(blobs, 'b'), sending('StorageWrite'))
})

t.test('a machine makes its disk, holds it, and keeps its password to itself', async (t) => {
  const azure = await startAzure(t)
  const id = idOf('Microsoft.Compute/virtualMachines/one')
  const properties = {
    osProfile: { adminPassword: 'hunter2' },
    storageProfile: { osDisk: { createOption: 'FromImage' } },
  }
  const networkProfile = { networkInterfaces: [{ id: idOf('Microsoft.Network/networkInterfaces/missing') }] }
  await azure.refuses('compute-dangling-reference', 'PUT', id, {
    location,
    properties: { ...properties, networkProfile },
  })
  await azure.put(id, { location, properties })
  const machine = await azure.put(id, { location, properties })
  t.notMatch(JSON.stringify(machine), 'hunter2')
  const disk = machine.properties.storageProfile.osDisk.managedDisk.id
  t.match((await azure.get(idOf('Microsoft.Compute/disks'))).value, { length: 1, 0: { id: disk, managedBy: id } })
  await azure.refuses('disk-delete-attached', 'DELETE', disk)
  await azure.post(`${id}/deallocate`)
  t.equal((await azure.get(`${id}/instanceView`)).statuses[1].code, 'PowerState/deallocated')
  await azure.delete(id)
  await azure.delete(disk)
})

t.test('a network interface serves one machine, in its own region', async (t) => {
  const azure = await startAzure(t)
  const nic = idOf('Microsoft.Network/networkInterfaces/one')
  const subnet = { id: `${GROUP}-hub/providers/Microsoft.Network/virtualNetworks/hub/subnets/apps` }
  await azure.put(nic, { location, properties: { ipConfigurations: [{ name: 'primary', properties: { subnet } }] } })
  const [first, second] = ['one', 'two'].map((name) => idOf(`Microsoft.Compute/virtualMachines/${name}`))
  const properties = { networkProfile: { networkInterfaces: [{ id: nic, properties: { deleteOption: 'Delete' } }] } }
  await azure.refuses('machine-nic-other-region', 'PUT', first, { location: 'eastus', properties })
  await azure.put(first, { location, properties })
  await azure.refuses('machine-nic-taken', 'PUT', second, { location, properties })
  await azure.delete(first)
  t.equal((await azure.call('GET', nic)).status, 404)
})

t.test('a PostgreSQL server and its children answer writes with 202, and keep no password', async (t) => {
  const azure = await startAzure(t)
  const server = idOf('Microsoft.DBforPostgreSQL/flexibleServers/orders')
  const created = await azure.call('PUT', server, { location, properties: { administratorLoginPassword: 'x' } })
  t.same([created.status, (await azure.poll(created)).body.status], [202, 'Succeeded'])
  t.equal((await azure.call('PUT', `${server}/databases/main`, { properties: {} })).status, 202)
  const { properties } = await azure.get(server)
  t.equal(properties.fullyQualifiedDomainName, 'orders.postgres.database.azure.com')
  t.notOk(properties.administratorLoginPassword)
})
