import { createPrivateKey, type KeyObject, X509Certificate } from 'node:crypto'
import { type PfxContent, unpackPfx } from './pfx.ts'

export interface Certificate {
  /** SHA-1, in upper-case hexadecimal. */
  readonly thumbprint: string
  /** Most specific first, as Azure prints it: `CN=shop.example, O=Shop`. */
  readonly subject: string
  readonly issuer: string
  readonly commonName: string | undefined
  /** Of the subject alternative names. */
  readonly dnsNames: string[]
  readonly notBefore: Date
  readonly notAfter: Date
  /** The certificate itself, then any others that came with it. */
  readonly chain: readonly [X509Certificate, ...X509Certificate[]]
  readonly privateKey: KeyObject | undefined
}

const MAX_CERTIFICATE_CHARACTERS = 1_000_000
const PEM_START = /(?=-----BEGIN )/
/** A PFX begins with its version number, where a certificate has a further sequence. */
const PFX_START = /^30(8[0-3](..){0,3}|..)020103/

export function isPfx(bytes: Buffer): boolean {
  return PFX_START.test(bytes.toString('hex', 0, 8))
}

function unpackPem(text: string): PfxContent {
  const blocks = text.split(PEM_START)
  const key = blocks.find((block) => /^-----BEGIN [A-Z ]*PRIVATE KEY/.test(block))
  const certificates = blocks.filter((block) => block.startsWith('-----BEGIN CERTIFICATE-'))
  return { certificates: certificates.map((block) => Buffer.from(block)), key: key ? createPrivateKey(key) : undefined }
}

function unpack(data: string, password: string): PfxContent {
  const bytes = Buffer.from(data, data.includes('-----BEGIN ') ? 'utf8' : 'base64')
  if (isPfx(bytes)) {
    try {
      return unpackPfx(bytes, password)
    } catch (error) {
      // PKCS #12 tells an empty password from none, and Azure accepts both.
      if (password) throw error
      return unpackPfx(bytes, undefined)
    }
  }
  const isPem = bytes.includes('-----BEGIN ')
  return isPem ? unpackPem(bytes.toString()) : { certificates: [bytes], key: undefined }
}

function describe({ certificates, key }: PfxContent): Certificate | undefined {
  const all = certificates.map((bytes) => new X509Certificate(bytes))
  const leaf = key ? all.find((certificate) => certificate.checkPrivateKey(key)) : all[0]
  if (!leaf) return undefined
  const printed = (name = ''): string => name.split('\n').reverse().join(', ')
  return {
    thumbprint: leaf.fingerprint.replaceAll(':', ''),
    subject: printed(leaf.subject),
    issuer: printed(leaf.issuer),
    commonName: /^CN=(.*)$/m.exec(leaf.subject ?? '')?.[1],
    dnsNames: (leaf.subjectAltName?.split(', ') ?? []).flatMap((name) =>
      name.startsWith('DNS:') ? name.slice(4) : [],
    ),
    notBefore: new Date(leaf.validFrom),
    notAfter: new Date(leaf.validTo),
    chain: [leaf, ...all.filter((certificate) => certificate !== leaf)],
    privateKey: key,
  }
}

/**
 * Reads a PFX, DER or PEM certificate given in base64, or PEM as text.
 * Gives undefined for a wrong password, and for anything that is no certificate.
 * @example readCertificate(properties.data, properties.password)?.thumbprint
 */
export function readCertificate(data: string | undefined, password = ''): Certificate | undefined {
  if (!data || data.length > MAX_CERTIFICATE_CHARACTERS) return undefined
  try {
    return describe(unpack(data, password))
  } catch {
    return undefined
  }
}
