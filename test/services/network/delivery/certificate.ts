import { generateKeyPairSync, X509Certificate } from 'node:crypto'
import { packPfx } from '../../../../server/services/shared/certificates/pfx.ts'
import { selfSign } from '../../../../server/services/shared/certificates/self-sign.ts'

/** A new certificate and its PFX, which has an empty password, each in base64. */
export async function newCertificate() {
  const { privateKey, publicKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' })
  const names = { subject: 'CN=harbour.example, S=Zeeland', dnsNames: ['harbour.example'], emails: [] }
  const life = { notBefore: new Date('2026-01-01'), notAfter: new Date('2036-01-01') }
  const profile = { ...names, ...life, keyUsages: ['digitalSignature'], extendedKeyUsages: [] }
  const { raw } = new X509Certificate(await selfSign(profile, privateKey, publicKey))
  return { certificate: raw.toString('base64'), pfx: packPfx([raw], privateKey).toString('base64') }
}
