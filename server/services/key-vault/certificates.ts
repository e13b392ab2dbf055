import type { KeyObject } from 'node:crypto'
import { fillDefaults, type Json, type JsonObject, mergePatch } from '../../common/json.ts'
import { packPfx } from '../shared/certificates/pfx.ts'
import { type Certificate, readCertificate } from '../shared/certificates/read.ts'
import { badParameter, type Items, objectOf } from './items.ts'
import { addKey, generateKeys } from './keys.ts'
import { keyVaultRules } from './rules.ts'

const PFX = 'application/x-pkcs12'
const PEM = 'application/x-pem-file'
const MONTH_MS = (365.25 / 12) * 86_400_000
const MAX_VALIDITY_MONTHS = 1200
const DEFAULT_USAGES = {
  key_usage: ['digitalSignature', 'keyEncipherment'],
  ekus: ['1.3.6.1.5.5.7.3.1', '1.3.6.1.5.5.7.3.2'],
}

function texts(value: Json | undefined): string[] {
  return Array.isArray(value) ? value.map(String) : []
}

function pemOf(key: KeyObject): string {
  return key.export({ type: 'pkcs8', format: 'pem' }).toString()
}

/** Fills a policy with what the certificate itself shows. */
function completePolicy(
  sent: JsonObject,
  { subject, notBefore, notAfter, chain: [leaf] }: Certificate,
  contentType: string,
): JsonObject {
  const { kty, crv } = leaf.publicKey.export({ format: 'jwk' })
  const key_size = leaf.publicKey.asymmetricKeyDetails?.modulusLength ?? Number(/\d+/.exec(crv ?? ''))
  const validity_months = Math.round((notAfter.getTime() - notBefore.getTime()) / MONTH_MS)
  const policy = mergePatch({}, sent)
  fillDefaults(policy, {
    key_props: { exportable: true, kty, key_size, crv, reuse_key: false },
    secret_props: { contentType },
    x509_props: { subject, key_usage: DEFAULT_USAGES.key_usage, ekus: leaf.keyUsage ?? [], validity_months },
    lifetime_actions: [{ trigger: { lifetime_percentage: 80 }, action: { action_type: 'EmailContacts' } }],
    issuer: { name: 'Unknown' },
  })
  return policy
}

/** Stores a certificate with the secret and the key that back it. All three share a name and a version. */
function store(
  items: Items,
  name: string,
  sent: JsonObject,
  certificate: Certificate,
  key: KeyObject,
  format: string,
): void {
  const { chain, thumbprint, notBefore, notAfter } = certificate
  const policy = completePolicy(objectOf(sent.policy), certificate, format)
  const { contentType } = objectOf(policy.secret_props)
  const version = items.newVersion()
  const attributes = { ...objectOf(sent.attributes), nbf: notBefore.getTime() / 1000, exp: notAfter.getTime() / 1000 }
  const common = { attributes, tags: sent.tags }
  const kid = items.of('keys').url(name, version)
  const sid = items.of('secrets').url(name, version)
  const x5t = Buffer.from(thumbprint, 'hex').toString('base64url')
  const value =
    contentType === PEM
      ? pemOf(key) + chain.join('')
      : packPfx(
          chain.map(({ raw }) => raw),
          key,
        ).toString('base64')
  items.cloud.transaction(() => {
    items.add(name, common, { kid, sid, x5t, cer: chain[0].raw.toString('base64') }, version)
    items.save(name, { ...items.require(name), policy: { ...policy, id: items.url(name, 'policy') } })
    items.of('secrets').add(name, common, { value, contentType, kid, managed: true }, version)
    addKey(items.of('keys'), name, { ...common, managed: true }, chain[0].publicKey, version)
  })
}

export function importCertificate(items: Items, name: string, sent: JsonObject): void {
  const value = String(sent.value ?? '')
  const certificate = readCertificate(value, String(sent.pwd ?? ''))
  if (!certificate?.privateKey) {
    const message =
      'The specified X.509 certificate content can not be read. Check its format, its password, and that it holds its private key.'
    items.cloud.refuse(keyVaultRules['vault-certificate-unreadable'], message)
    throw badParameter(message)
  }
  const isPem = value.includes('-----BEGIN ') || Buffer.from(value, 'base64').includes('-----BEGIN ')
  store(items, name, sent, certificate, certificate.privateKey, isPem ? PEM : PFX)
}

/** Whatever the issuer, the certificate signs itself: no authority is ever called. */
export async function createCertificate(items: Items, name: string, sent: JsonObject): Promise<void> {
  const policy = mergePatch({}, objectOf(sent.policy ?? items.find(name)?.policy))
  fillDefaults(policy, { key_props: { kty: 'RSA' }, x509_props: { ...DEFAULT_USAGES, validity_months: 12 } })
  const { subject, sans, key_usage, ekus, validity_months } = objectOf(policy.x509_props)
  const months = Number(validity_months)
  if (!(months >= 1 && months <= MAX_VALIDITY_MONTHS))
    items.cloud.refuse(
      keyVaultRules['vault-certificate-validity-invalid'],
      'Property policy.x509_props.validity_months has invalid value.',
    )
  const notBefore = new Date((items.now - 600) * 1000)
  const notAfter = new Date(items.now * 1000)
  notAfter.setUTCMonth(notAfter.getUTCMonth() + months)
  const dnsNames = texts(objectOf(sans).dns_names)
  const profile = {
    subject: String(subject || (dnsNames[0] ? `CN=${dnsNames[0]}` : '')),
    dnsNames,
    emails: texts(objectOf(sans).emails),
    keyUsages: texts(key_usage),
    extendedKeyUsages: texts(ekus),
    notBefore,
    notAfter,
  }
  const { privateKey, publicKey } = await generateKeys(objectOf(policy.key_props))
  const { selfSign } = await import('../shared/certificates/self-sign.ts')
  const certificate = readCertificate(await selfSign(profile, privateKey, publicKey).catch(() => undefined))
  if (!certificate?.subject)
    throw badParameter('Property policy has invalid value: check its X.500 subject, its usages and its curve.')
  store(items, name, { ...sent, policy }, certificate, privateKey, PFX)
}
