import { defineRules, defineType, parseId, type Service, type Write } from '../../arm/door.ts'
import { isObject, textAt } from '../../common/json.ts'
import { readVaultSecret } from '../key-vault/look-up.ts'
import { FRONT_DOOR, PROFILE } from './conventions.ts'

const SECRET = `${PROFILE}/secrets`

const rules = defineRules(FRONT_DOOR, '/secrets', {
  'afd-secret-missing': {
    summary: 'A secret names a certificate that its key vault does not hold.',
  },
})

/** Copies what the certificate says of itself. One in a vault that the emulator does not hold is assumed. */
function shapeSecret({ cloud, resource }: Write): void {
  const { parameters } = resource.properties
  const source = parseId(textAt(parameters, 'secretSource.id'))
  if (!source || !isObject(parameters)) return
  const version = parameters.useLatestVersion ? '' : textAt(parameters, 'secretVersion')
  const url = `https://${source.parent?.name}.vault.azure.net/secrets/${source.name}/${version}`
  const { vault, secret } = readVaultSecret(cloud, url)
  if (!vault) cloud.assume(source.id)
  else if (!secret) cloud.refuse(rules['afd-secret-missing'], `The secret ${source.id} was not found in its key vault.`)
  const certificate = secret?.certificate()
  if (!certificate) return
  const { subject, thumbprint, dnsNames, notAfter } = certificate
  Object.assign(parameters, {
    subject,
    thumbprint,
    subjectAlternativeNames: dnsNames,
    expirationDate: notAfter.toISOString(),
  })
}

export const secrets: Service = {
  rules: [rules],
  types: [defineType({ type: SECRET, looseReferences: ['properties.parameters.secretSource.id'], shape: shapeSecret })],
}
