import { defineRules, providerDocs, type TypeBehaviour, type Write } from '../../../../arm/door.ts'
import { digest } from '../../../../common/digest.ts'
import { isPfx, readCertificate } from '../../../shared/certificates/read.ts'
import { NETWORK } from '../../rules.ts'
import type { PartProperties } from './model.ts'

export const certificateRules = defineRules(NETWORK, 'applicationGateways', {
  'appgw-certificate-password': {
    summary: 'The password does not open the PFX file of a certificate.',
    code: 'ApplicationGatewaySslCertificatePasswordIncorrect',
    basis: 'inferred',
    evidence: ['https://github.com/Azure/azure-rest-api-specs/issues/1027'],
  },
  'appgw-certificate-empty': {
    summary: 'A new certificate has neither data nor a Key Vault secret.',
    evidence: [providerDocs('application_gateway')],
  },
})

/** The certificate in a PFX file. Data that is no PFX is taken for a placeholder, and gets a stand-in. */
function publicPartOf({ cloud, resource }: Write<PartProperties>, data: string, password: string): string {
  const certificate = readCertificate(data, password)
  if (!certificate && isPfx(Buffer.from(data, 'base64'))) {
    cloud.refuse(
      certificateRules['appgw-certificate-password'],
      `Password specified for certificate ${resource.id} is incorrect.`,
    )
  }
  return (certificate?.chain[0].raw ?? digest(data)).toString('base64')
}

export const sslCertificates: Omit<TypeBehaviour<PartProperties>, 'type'> = {
  shape(write: Write<PartProperties>): void {
    const { cloud, resource, hidden } = write
    const { data, password = '', ...properties } = resource.properties
    resource.properties = properties
    if (properties.keyVaultSecretId) {
      delete properties.publicCertData
      delete hidden.data
      delete hidden.password
    } else if (data && (data !== hidden.data || password !== hidden.password)) {
      properties.publicCertData = publicPartOf(write, String(data), String(password))
      Object.assign(hidden, { data, password })
    } else if (!hidden.data) {
      cloud.refuse(
        certificateRules['appgw-certificate-empty'],
        `Either Data or KeyVaultSecretId must be specified for Certificate ${resource.id}.`,
      )
    }
  },
}

export const trustedClientCertificates: Omit<TypeBehaviour<PartProperties>, 'type'> = {
  shape({ resource: { properties } }: Write<PartProperties>): void {
    const certificate = readCertificate(properties.data as string | undefined)
    properties.validatedCertData = certificate?.chain[0].toString().replaceAll('\n', '') ?? properties.data
    properties.clientCertIssuerDN = certificate?.issuer.replace(/\bST=/, 'S=')
  },
}
