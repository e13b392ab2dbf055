import type { KeyObject } from 'node:crypto'
import { loadX509 } from '../../../common/x509.ts'

export interface Profile {
  readonly subject: string
  readonly dnsNames: readonly string[]
  readonly emails: readonly string[]
  readonly keyUsages: readonly string[]
  readonly extendedKeyUsages: readonly string[]
  readonly notBefore: Date
  readonly notAfter: Date
}

/** Gives the certificate in PEM. */
export async function selfSign(profile: Profile, privateKey: KeyObject, publicKey: KeyObject): Promise<string> {
  const x509 = await loadX509()
  const { subject, dnsNames, emails, keyUsages, extendedKeyUsages, notBefore, notAfter } = profile
  const namedCurve = publicKey.export({ format: 'jwk' }).crv
  const algorithm = namedCurve
    ? { name: 'ECDSA', namedCurve, hash: 'SHA-256' }
    : { name: 'RSASSA-PKCS1-v1_5', hash: 'SHA-256' }
  const usable = (key: KeyObject, use: 'sign' | 'verify'): Promise<CryptoKey> =>
    crypto.subtle.importKey('jwk', key.export({ format: 'jwk' }), algorithm, true, [use])
  const names = [
    ...dnsNames.map((value) => ({ type: 'dns' as const, value })),
    ...emails.map((value) => ({ type: 'email' as const, value })),
  ]
  const usage = keyUsages.reduce(
    (flags, name) => flags | x509.KeyUsageFlags[name as keyof typeof x509.KeyUsageFlags],
    0,
  )
  // Azure writes a name from its most specific part on, which is the reverse of its order in the certificate.
  const name = new x509.Name(subject.replace(/(^|,\s*)S=/g, '$1ST=')).toJSON().reverse()
  const certificate = await x509.X509CertificateGenerator.createSelfSigned({
    name,
    notBefore,
    notAfter,
    signingAlgorithm: algorithm,
    keys: { privateKey: await usable(privateKey, 'sign'), publicKey: await usable(publicKey, 'verify') },
    extensions: [
      new x509.BasicConstraintsExtension(false),
      ...(usage ? [new x509.KeyUsagesExtension(usage, true)] : []),
      ...(extendedKeyUsages.length > 0 ? [new x509.ExtendedKeyUsageExtension([...extendedKeyUsages])] : []),
      ...(names.length > 0 ? [new x509.SubjectAlternativeNameExtension(names)] : []),
    ],
  })
  return `${certificate.toString('pem')}\n`
}
