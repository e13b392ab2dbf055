// biome-ignore lint/style/noRestrictedImports: the salt goes with a private key, which no seed fixes
import { createHmac, createPrivateKey, type KeyObject, randomBytes } from 'node:crypto'
import type { asn1 as Asn1, pkcs12 as Pkcs12 } from 'node-forge'
import loadForge from './forge.cts'

export interface PfxContent {
  /** Each in DER. */
  certificates: Buffer[]
  key: KeyObject | undefined
}

const MAC_ITERATIONS = 1
/** Editors add a final newline to a file, which Azure ignores. The library's types lack these options. */
const LENIENT = { strict: false, parseAllBytes: false } as unknown as boolean
const OIDS = {
  data: '1.2.840.113549.1.7.1',
  sha1: '1.3.14.3.2.26',
  keyBag: '1.2.840.113549.1.12.10.1.1',
  shroudedKeyBag: '1.2.840.113549.1.12.10.1.2',
  certificateBag: '1.2.840.113549.1.12.10.1.3',
  x509: '1.2.840.113549.1.9.22.1',
}

function toDer(value: Asn1.Asn1): Buffer {
  return Buffer.from(loadForge().asn1.toDer(value).getBytes(), 'binary')
}

/** Throws for a wrong password, and for bytes that are no PFX. */
export function unpackPfx(bytes: Buffer, password: string | undefined): PfxContent {
  const { asn1, pkcs12, pki } = loadForge()
  const { safeContents } = pkcs12.pkcs12FromAsn1(asn1.fromDer(bytes.toString('binary'), LENIENT), false, password)
  const bags: Pkcs12.Bag[] = safeContents.flatMap(({ safeBags }) => safeBags)
  // The library decodes what is RSA, and leaves the rest as it came.
  const certificates = bags
    .filter(({ type }) => type === OIDS.certificateBag)
    .map((bag) => toDer(bag.cert ? pki.certificateToAsn1(bag.cert) : bag.asn1))
  const keyBag = bags.find(({ type }) => type === OIDS.keyBag || type === OIDS.shroudedKeyBag)
  const key = keyBag && toDer(keyBag.key ? pki.wrapRsaPrivateKey(pki.privateKeyToAsn1(keyBag.key)) : keyBag.asn1)
  return { certificates, key: key && createPrivateKey({ key, format: 'der', type: 'pkcs8' }) }
}

/** A PFX with an empty password, in the old ciphers that Go can read. The library's own writer takes only RSA. */
export function packPfx(certificates: Buffer[], key: KeyObject): Buffer {
  const { asn1, pkcs12, pki, util } = loadForge()
  const { UNIVERSAL, CONTEXT_SPECIFIC } = asn1.Class
  const sequence = (...items: Asn1.Asn1[]): Asn1.Asn1 => asn1.create(UNIVERSAL, asn1.Type.SEQUENCE, true, items)
  const octets = (bytes: Buffer): Asn1.Asn1 =>
    asn1.create(UNIVERSAL, asn1.Type.OCTETSTRING, false, bytes.toString('binary'))
  const integer = (value: number): Asn1.Asn1 =>
    asn1.create(UNIVERSAL, asn1.Type.INTEGER, false, asn1.integerToDer(value).getBytes())
  const oid = (id: string): Asn1.Asn1 => asn1.create(UNIVERSAL, asn1.Type.OID, false, asn1.oidToDer(id).getBytes())
  const typed = (id: string, value: Asn1.Asn1): Asn1.Asn1 =>
    sequence(oid(id), asn1.create(CONTEXT_SPECIFIC, 0, true, [value]))
  const data = (...items: Asn1.Asn1[]): Asn1.Asn1 => typed(OIDS.data, octets(toDer(sequence(...items))))

  const keyInfo = asn1.fromDer(key.export({ type: 'pkcs8', format: 'der' }).toString('binary'))
  const safes = [
    data(...certificates.map((der) => typed(OIDS.certificateBag, typed(OIDS.x509, octets(der))))),
    data(
      typed(OIDS.shroudedKeyBag, pki.encryptPrivateKeyInfo(keyInfo, '', { algorithm: '3des', count: MAC_ITERATIONS })),
    ),
  ]
  const salt = randomBytes(8)
  const macKey = pkcs12.generateKey('', util.createBuffer(salt.toString('binary')), 3, MAC_ITERATIONS, 20).getBytes()
  const mac = createHmac('sha1', Buffer.from(macKey, 'binary'))
    .update(toDer(sequence(...safes)))
    .digest()
  const algorithm = sequence(oid(OIDS.sha1), asn1.create(UNIVERSAL, asn1.Type.NULL, false, ''))
  const macData = sequence(sequence(algorithm, octets(mac)), octets(salt), integer(MAC_ITERATIONS))
  return toDer(sequence(integer(3), data(...safes), macData))
}
