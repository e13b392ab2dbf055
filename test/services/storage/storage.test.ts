import * as fc from 'fast-check'
import t from 'tap'
import { GROUP, idOf, location, SUBSCRIPTION, startAzure } from '../../support/azure.ts'
import { callHost } from '../shared/support.ts'

const ACCOUNT = idOf('Microsoft.Storage/storageAccounts/shop')
const CONTAINERS = `${ACCOUNT}/blobServices/default/containers`
const account = (properties = {}, more = {}) => ({
  location,
  kind: 'StorageV2',
  sku: { name: 'Standard_LRS' },
  properties,
  ...more,
})

async function withAccount(t, properties = {}) {
  const azure = await startAzure(t)
  await azure.put(ACCOUNT, account(properties))
  const on =
    (service) =>
    (method, path, body?, headers = {}) =>
      callHost(azure, method, `https://shop.${service}.core.windows.net${path}`, body, headers)
  return { azure, blob: on('blob'), file: on('file') }
}

t.test('names, SKUs and firewalls', async (t) => {
  const { azure } = await withAccount(t)
  await azure.refuses('storage-account-name-invalid', 'PUT', `${ACCOUNT}-2`, account())
  await azure.refuses(
    'storage-account-sku-invalid',
    'PUT',
    `${ACCOUNT}2`,
    account({}, { sku: { name: 'Premium_GRS' } }),
  )
  await azure.refuses('storage-account-sku-invalid', 'PUT', `${ACCOUNT}2`, { location })
  const premium = await azure.put(`${ACCOUNT}2`, account({}, { sku: { name: 'Premium_LRS' }, kind: 'FileStorage' }))
  t.same(premium.properties.primaryEndpoints, { file: 'https://shop2.file.core.windows.net/' })
  for (const [rule, group] of [
    ['storage-account-in-another-group', `${GROUP}2`],
    ['storage-account-name-taken', '/subscriptions/other/resourceGroups/rg'],
  ]) {
    await azure.put(group, { location })
    await azure.refuses(rule, 'PUT', ACCOUNT.replace(GROUP, group), account())
  }
  t.match(await azure.post(`${SUBSCRIPTION}/providers/Microsoft.Storage/checkNameAvailability`, { name: 'shop' }), {
    reason: 'AlreadyExists',
  })

  const subnet = idOf('Microsoft.Network/virtualNetworks/hub/subnets/apps')
  await azure.put(idOf('Microsoft.Network/virtualNetworks/hub'), {
    location,
    properties: { addressSpace: { addressPrefixes: ['10.0.0.0/16'] } },
  })
  await azure.put(subnet, { properties: { addressPrefix: '10.0.0.0/24' } })
  const walled = account({ networkAcls: { defaultAction: 'Deny', virtualNetworkRules: [{ id: subnet }] } })
  await azure.refuses('storage-subnet-without-endpoint', 'PUT', ACCOUNT, walled)
  await azure.put(subnet, {
    properties: { addressPrefix: '10.0.0.0/24', serviceEndpoints: [{ service: 'Microsoft.Storage' }] },
  })
  await azure.put(ACCOUNT, walled)
})

t.test('keys last through an update, and change one at a time', async (t) => {
  const { azure } = await withAccount(t)
  const { keys } = await azure.post(`${ACCOUNT}/listKeys`)
  t.equal((await azure.put(ACCOUNT, account({ accessTier: 'Cool' }))).properties.accessTier, 'Cool')
  const renewed = await azure.post(`${ACCOUNT}/regenerateKey`, { keyName: 'key2' })
  t.same(
    renewed.keys.map(({ value }, index) => value === keys[index].value),
    [true, false],
  )
})

t.test('both planes show the same containers, under the same rules', async (t) => {
  const { azure, blob } = await withAccount(t, { allowSharedKeyAccess: false })
  t.equal((await blob('PUT', '/packages?restype=container', undefined, { 'x-ms-meta-team': 'shop' })).status, 201)
  t.same((await azure.get(`${CONTAINERS}/packages`)).properties.metadata, { team: 'shop' })
  t.match(await blob('PUT', '/packages?restype=container'), {
    status: 409,
    body: '<Code>ContainerAlreadyExists</Code>',
  })
  t.equal((await blob('PUT', '/Bad?restype=container')).headers['x-ms-error-code'], 'InvalidResourceName')
  await azure.refuses('storage-item-name-invalid', 'PUT', `${CONTAINERS}/a--b`, {})
  await azure.refuses('storage-public-access-not-permitted', 'PUT', `${CONTAINERS}/open`, {
    properties: { publicAccess: 'Blob' },
  })
  const signed = () => blob('GET', '/packages?restype=container', undefined, { authorization: 'SharedKey shop:x' })
  t.equal((await signed()).headers['x-ms-error-code'], 'KeyBasedAuthenticationNotPermitted')
  await azure.patch(ACCOUNT, { properties: { allowBlobPublicAccess: true, allowSharedKeyAccess: true } })
  await azure.put(`${CONTAINERS}/open`, { properties: { publicAccess: 'Blob' } })
  t.equal((await signed()).status, 200)
  t.equal(
    (await blob('PUT', '/?restype=service&comp=properties', '<a>')).headers['x-ms-error-code'],
    'InvalidXmlDocument',
  )
  t.equal((await blob('PUT', '/packages/a?comp=lease')).status, 501)
})

t.test('a blob is read, listed and linked to, and goes with its owner', async (t) => {
  const { azure, blob } = await withAccount(t)
  t.equal((await blob('PUT', '/packages/a', 'x')).headers['x-ms-error-code'], 'ContainerNotFound')
  t.equal((await azure.call('PUT', `${CONTAINERS}/packages`, {})).status, 201)
  await blob('PUT', '/packages/v1/<a>.json', 'hello')
  t.match(await blob('GET', '/packages/v1/<a>.json', undefined, { 'x-ms-range': 'bytes=1-99' }), {
    status: 206,
    body: 'ello',
  })
  t.match((await blob('GET', '/packages?restype=container&comp=list')).body, '<Name>v1/&#60;a&#62;.json</Name>')
  const { fetchLink } = azure.engine.cloud.core
  t.equal(String(await fetchLink('https://shop.blob.core.windows.net/packages/v1/<a>.json?sig=x')), 'hello')
  await t.rejects(fetchLink('https://other.blob.core.windows.net/packages/a'), { code: 'FauxzureHostNotAllowed' })
  await blob('PUT', '/packages/disk', undefined, {
    'x-ms-blob-type': 'PageBlob',
    'x-ms-blob-content-length': String(2 ** 40),
  })
  t.equal((await blob('GET', '/packages/disk')).status, 413)
  await azure.delete(GROUP)
  t.equal(azure.engine.cloud.table('storage-files').size, 0)
})

t.test('a file holds its ranges, in whatever order they are written', async (t) => {
  const { azure, file } = await withAccount(t)
  await azure.put(`${ACCOUNT}/fileServices/default/shares/content`, {})
  const writes = fc.array(fc.tuple(fc.nat(20), fc.stringMatching(/^[a-z]{1,10}$/)), { maxLength: 5 })
  const property = fc.property(writes, async (ranges) => {
    const expected = Buffer.alloc(30)
    await file('PUT', '/content/a', undefined, { 'x-ms-content-length': '30' })
    for (const [start, text] of ranges) {
      expected.write(text, start)
      await file('PUT', '/content/a?comp=range', text, { 'x-ms-range': `bytes=${start}-${start + text.length - 1}` })
    }
    return (await file('GET', '/content/a')).body === expected.toString()
  })
  await t.resolves(fc.assert(property, { seed: 1, numRuns: 30 }))
})

t.test('metadata that is no text is answered as text', async (t) => {
  const { azure } = await withAccount(t)
  await azure.put(`${ACCOUNT}/tableServices/default/tables/orders`, { properties: { metadata: { size: 1 } } })
  const { headers } = await callHost(azure, 'GET', "https://shop.table.core.windows.net/Tables('orders')")
  t.equal(headers['x-ms-meta-size'], '1')
})
