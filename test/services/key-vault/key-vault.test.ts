import { createSecureContext } from 'node:tls'
import * as fc from 'fast-check'
import forge from 'node-forge'
import t from 'tap'
import { readVaultSecret } from '../../../server/services/key-vault/look-up.ts'
import { readCertificate } from '../../../server/services/shared/certificates/read.ts'
import { GROUP, idOf, location, SUBSCRIPTION, startAzure } from '../../support/azure.ts'
import { callHost } from '../shared/support.ts'

const VAULT = idOf('Microsoft.KeyVault/vaults/shop')
const DELETED = `${SUBSCRIPTION}/providers/Microsoft.KeyVault/locations/${location}/deletedVaults/shop`
const HOST = 'https://shop.vault.azure.net'
const DAY_MS = 86_400_000
const vault = (properties = {}) => ({
  location,
  properties: { tenantId: 'tenant', sku: { name: 'standard' }, ...properties },
})

async function withVault(t, properties = {}) {
  const azure = await startAzure(t)
  await azure.put(VAULT, vault(properties))
  return { azure, call: (method, path, body?) => callHost(azure, method, HOST + path, body) }
}

t.test('a request with no token is challenged, and does nothing', async (t) => {
  const { azure, call } = await withVault(t)
  await call('PUT', '/secrets/a', { value: '1' })
  t.match(await callHost(azure, 'DELETE', `${HOST}/secrets/a`, undefined, {}), {
    status: 401,
    headers: { 'www-authenticate': /tenant/ },
  })
  t.equal((await call('GET', '/secrets/a/')).body.value, '1')
})

t.test('secrets have versions, and are recovered or purged after a delete', async (t) => {
  const { azure, call } = await withVault(t)
  const first = (await call('PUT', '/secrets/a', { value: '1' })).body
  await call('PUT', '/secrets/A', { value: '2' })
  t.equal(readVaultSecret(azure.engine.cloud, first.id).secret.value, '1')
  t.equal(readVaultSecret(azure.engine.cloud, `${HOST}/secrets/a`).secret.value, '2')
  t.same(readVaultSecret(azure.engine.cloud, 'https://other.vault.azure.net/secrets/a'), {})
  t.notMatch(JSON.stringify((await call('GET', '/secrets')).body.value), '"value"')
  await call('DELETE', '/secrets/a')
  t.equal((await call('GET', '/secrets/a')).body.error.code, 'SecretNotFound')
  t.equal((await call('PUT', '/secrets/a', { value: '3' })).headers['x-fauxzure-rule'], 'vault-item-soft-deleted')
  await call('POST', '/deletedsecrets/a/recover')
  t.equal((await call('GET', '/secrets/a')).body.value, '2')
  await call('DELETE', '/secrets/a')
  t.equal((await call('DELETE', '/deletedsecrets/a')).status, 204)
  await call('PUT', '/secrets/a', { value: '3' })
  t.equal((await call('GET', '/secrets/a/versions')).body.value.length, 1)
  await call('PATCH', '/secrets/a', { attributes: { enabled: false } })
  t.equal((await call('GET', '/secrets/a')).status, 403)
})

t.test('a secret written through Resource Manager is in the vault, and its value never comes back', async (t) => {
  const { azure, call } = await withVault(t)
  const written = await azure.put(`${VAULT}/secrets/a`, { properties: { value: 'hunter2' } })
  t.notMatch(JSON.stringify([written, azure.engine.requests.list(), azure.engine.changes.list()]), 'hunter2')
  t.match((await call('GET', '/secrets/a')).body, { value: 'hunter2', id: written.properties.secretUriWithVersion })
})

t.test('a deleted vault keeps its name and content until it is purged', async (t) => {
  const { azure, call } = await withVault(t)
  await call('PUT', '/secrets/a', { value: '1' })
  await azure.delete(GROUP)
  await azure.put(GROUP, { location })
  await azure.refuses('vault-name-soft-deleted', 'PUT', VAULT, vault())
  await azure.put(VAULT, vault({ createMode: 'recover' }))
  t.equal((await call('GET', '/secrets/a')).body.value, '1')
  await azure.delete(VAULT)
  t.equal((await azure.get(`${SUBSCRIPTION}/providers/Microsoft.KeyVault/deletedVaults`)).value.length, 1)
  await azure.post(`${DELETED}/purge`)
  t.equal(azure.engine.cloud.table('vault-items').size, 0)
  t.equal((await azure.call('PUT', VAULT, vault({ createMode: 'recover' }))).status, 400)
  await azure.put(VAULT, vault())
})

const OTHER = idOf('Microsoft.KeyVault/vaults/other')
const policy = { x509_props: { subject: 'CN=shop.example', validity_months: 1201 } }

for (const [rule, status, code, method, path, body] of [
  ['vault-nothing-to-recover', 400, 'SoftDeletedVaultDoesNotExist', 'PUT', OTHER, vault({ createMode: 'recover' })],
  ['vault-retention-out-of-range', 400, 'BadRequest', 'PUT', OTHER, vault({ softDeleteRetentionInDays: 6 })],
  ['vault-retention-out-of-range', 400, 'BadRequest', 'PUT', OTHER, vault({ softDeleteRetentionInDays: 91 })],
  ['vault-item-name-invalid', 400, 'BadParameter', 'PUT', `${HOST}/secrets/a_b`, { value: '1' }],
  ['vault-secret-disabled', 403, 'Forbidden', 'GET', `${HOST}/secrets/disabled`, undefined],
  ['vault-certificate-validity-invalid', 400, 'BadParameter', 'POST', `${HOST}/certificates/a/create`, { policy }],
] as const) {
  t.test(`${rule} refuses unless it is turned off`, async (t) => {
    async function send(disabledRules) {
      const azure = await startAzure(t, { disabledRules })
      await azure.put(VAULT, vault())
      await callHost(azure, 'PUT', `${HOST}/secrets/disabled`, { value: '1', attributes: { enabled: false } })
      return path === OTHER ? azure.call(method, path, body) : callHost(azure, method, path, body)
    }
    t.match(await send([]), { status, headers: { 'x-fauxzure-rule': rule }, body: { error: { code } } })
    t.ok((await send([rule])).status < 300)
  })
}

t.test('purge protection lasts until the retention period ends', async (t) => {
  const { azure, call } = await withVault(t, { enablePurgeProtection: true, softDeleteRetentionInDays: 7 })
  await azure.refuses('vault-retention-fixed', 'PATCH', VAULT, { properties: { enablePurgeProtection: false } })
  await azure.refuses('vault-retention-fixed', 'PATCH', VAULT, { properties: { softDeleteRetentionInDays: 8 } })
  await call('PUT', '/secrets/a', { value: '1' })
  await call('DELETE', '/secrets/a')
  t.equal((await call('DELETE', '/deletedsecrets/a')).headers['x-fauxzure-rule'], 'vault-purge-protected')
  await azure.delete(VAULT)
  await azure.refuses('vault-purge-protected', 'POST', `${DELETED}/purge`)
  azure.engine.advanceClock(7 * DAY_MS)
  t.equal((await azure.call('GET', DELETED)).status, 404)
  await azure.put(VAULT, vault())
  t.equal(azure.engine.cloud.table('vault-items').size, 0)
})

t.test('vault names and firewalls', async (t) => {
  const { azure } = await withVault(t)
  await azure.refuses('vault-name-invalid', 'PUT', `${VAULT}--two`, vault())
  await azure.put(`${VAULT}-two`, vault())
  await azure.put(`${GROUP}2`, { location })
  await azure.refuses('vault-name-taken', 'PUT', VAULT.replace(GROUP, `${GROUP}2`), vault())
  const rule = { id: idOf('Microsoft.Network/virtualNetworks/hub/subnets/missing') }
  await azure.refuses(
    'vault-subnet-without-endpoint',
    'PUT',
    VAULT,
    vault({ networkAcls: { virtualNetworkRules: [rule] } }),
  )
  await azure.put(
    VAULT,
    vault({ networkAcls: { virtualNetworkRules: [{ ...rule, ignoreMissingVnetServiceEndpoint: true }] } }),
  )
})

t.test('access policies are added, replaced and removed by principal', async (t) => {
  const { azure } = await withVault(t)
  const change = async (how, objectId, secrets) => {
    await azure.put(`${VAULT}/accessPolicies/${how}`, {
      properties: { accessPolicies: [{ objectId, permissions: { secrets } }] },
    })
    return (await azure.get(VAULT)).properties.accessPolicies.map((policy) => policy.permissions.secrets.join())
  }
  await change('add', 'a', ['Get'])
  t.same(await change('add', 'A', ['Set']), ['Get,Set'])
  t.same(await change('add', 'b', ['Get']), ['Get,Set', 'Get'])
  t.same(await change('replace', 'a', ['List']), ['List', 'Get'])
  t.same(await change('remove', 'a', ['list']), ['Get'])
})

t.test('a certificate is real, and is backed by a secret and a key', async (t) => {
  const { azure, call } = await withVault(t)
  for (const kty of ['RSA', 'EC']) {
    const x509_props = {
      subject: 'CN=shop.example, O=Shop',
      sans: { dns_names: ['www.shop.example'] },
      validity_months: 6,
    }
    t.equal(
      (await call('POST', `/certificates/${kty}/create`, { policy: { key_props: { kty }, x509_props } })).status,
      202,
    )
    const { sid, kid, x5t, cer } = (await call('GET', `/certificates/${kty}`)).body
    const { secret } = readVaultSecret(azure.engine.cloud, sid)
    const thumbprint = Buffer.from(x5t, 'base64url').toString('hex').toUpperCase()
    t.match(secret.certificate(), { thumbprint, subject: x509_props.subject, dnsNames: ['www.shop.example'] })
    t.equal(readCertificate(cer).notAfter.toISOString(), '2027-07-01T00:00:00.000Z')
    t.doesNotThrow(
      () => createSecureContext({ pfx: Buffer.from(secret.value, 'base64'), passphrase: '' }),
      'OpenSSL reads it',
    )
    t.equal((await call('GET', new URL(kid).pathname)).body.key.kty, kty)
  }
  t.equal(
    (await call('PUT', '/secrets/EC', { value: '1' })).headers['x-fauxzure-rule'],
    'vault-certificate-name-shared',
  )
  await call('DELETE', '/certificates/EC')
  t.equal((await call('GET', '/secrets/EC')).status, 404)
  t.equal(
    (await call('POST', '/certificates/bad/create', { policy: { x509_props: { subject: 'nonsense' } } })).status,
    400,
  )

  const { chain, privateKey, thumbprint } = readVaultSecret(
    azure.engine.cloud,
    `${HOST}/secrets/RSA`,
  ).secret.certificate()
  const [pem, key] = [chain[0].toString(), privateKey.export({ type: 'pkcs8', format: 'pem' })]
  const pfx = forge.pkcs12.toPkcs12Asn1(forge.pki.privateKeyFromPem(key), forge.pki.certificateFromPem(pem), 'open')
  const value = forge.util.encode64(forge.asn1.toDer(pfx).getBytes())
  const savedOnWindows = Buffer.from(`\uFEFF${pem}${key}`.replaceAll('\n', '\r\n')).toString('base64')
  const withNewline = Buffer.concat([Buffer.from(value, 'base64'), Buffer.from('\n')]).toString('base64')
  for (const sent of [
    { value, pwd: 'open' },
    { value: withNewline, pwd: 'open' },
    { value: pem + key },
    { value: savedOnWindows },
  ]) {
    t.equal(readCertificate((await call('POST', '/certificates/copy/import', sent)).body.cer).thumbprint, thumbprint)
  }
  for (const sent of [{ value, pwd: 'wrong' }, { value: pem }, {}]) {
    t.equal(
      (await call('POST', '/certificates/copy/import', sent)).headers['x-fauxzure-rule'],
      'vault-certificate-unreadable',
    )
  }
})

t.test('bytes that are no certificate read as none', async (t) => {
  const starts = fc.constantFrom('', '3082ffff020103', '3003020103')
  const property = fc.property(starts, fc.uint8Array(), (start, rest) => {
    return readCertificate(Buffer.concat([Buffer.from(start, 'hex'), rest]).toString('base64')) === undefined
  })
  await t.resolves(fc.assert(property, { seed: 1 }))
})
