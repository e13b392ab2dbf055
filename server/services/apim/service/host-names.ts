// A service's own and custom host names, and the certificates that are uploaded with it.

import { type Cloud, defineRules, same, type Write } from '../../../arm/door.ts'
import { valueAt } from '../../../common/json.ts'
import { hostKey } from '../../network/public-addresses.ts'
import { type Certificate, readCertificate } from '../../shared/certificates/read.ts'
import { rivals } from '../entity.ts'
import { fetchSecret } from '../key-vault.ts'
import { SERVICE } from '../scope.ts'
import type { ApiManagement, CertificateSummary, HostName, ServiceProperties, UploadedCertificate } from './model.ts'
import { OF_SERVICE } from './model.ts'

const CUSTOM_DOMAINS = 'https://learn.microsoft.com/azure/api-management/configure-custom-domain'

export const hostNameRules = defineRules(OF_SERVICE, SERVICE, {
  'apim-host-name-certificate': {
    summary: 'A custom host name has no certificate, or one that cannot be read or is for another name.',
    evidence: [CUSTOM_DOMAINS],
  },
  'apim-host-name-taken': {
    summary: 'A custom gateway host name is in use by another service.',
    evidence: [CUSTOM_DOMAINS],
  },
})

export function gatewayHostOf({ name }: ApiManagement): string {
  return `${name.toLowerCase()}.azure-api.net`
}

/** The names under which the gateway of a service answers. */
export function gatewayHostsOf({ properties }: ApiManagement): string[] {
  const regional = [properties, ...(properties.additionalLocations ?? [])].map((one) => one.gatewayRegionalUrl)
  const proxies = (properties.hostnameConfigurations ?? []).filter(({ type }) => same(type, 'Proxy'))
  return [...proxies.map(({ hostName }) => hostName), ...regional].flatMap(
    (host) => host?.replace('https://', '') ?? [],
  )
}

export function summaryOf({ notAfter, thumbprint, subject }: Certificate): Required<CertificateSummary> {
  return { expiry: notAfter.toISOString().replace('.000', ''), thumbprint, subject }
}

function covers({ commonName, dnsNames }: Certificate, hostName = ''): boolean {
  return [commonName, ...dnsNames].some((name) => same(name, hostName) || same(name, hostName.replace(/^[^.]+/, '*')))
}

/** Replaces uploaded data, which Azure never returns, by what it says. */
function takeUpload(cloud: Cloud, holder: UploadedCertificate): Certificate | undefined {
  const { encodedCertificate, certificatePassword } = holder
  delete holder.encodedCertificate
  delete holder.certificatePassword
  const certificate = readCertificate(encodedCertificate, certificatePassword)
  if (certificate) holder.certificate = summaryOf(certificate)
  else if (encodedCertificate)
    cloud.refuse(hostNameRules['apim-host-name-certificate'], 'The certificate data or its password is invalid.')
  return certificate
}

function shapeCustomHost({ cloud, resource }: Write<ServiceProperties>, host: HostName): void {
  const { hostName, keyVaultId, identityClientId = '' } = host
  const refuse = (reason: string): void =>
    cloud.refuse(hostNameRules['apim-host-name-certificate'], `Invalid host name ${hostName}: ${reason}`)
  let certificate = takeUpload(cloud, host)
  if (keyVaultId) {
    const { problem, secret } = fetchSecret(cloud, resource, { secretIdentifier: keyVaultId, identityClientId })
    if (problem) refuse(problem)
    certificate = secret?.certificate()
    host.certificate = certificate && summaryOf(certificate)
  } else if (!host.certificate && !same(host.certificateSource, 'Managed')) refuse('it has no certificate.')
  if (certificate && !certificate.privateKey) refuse('its certificate has no private key.')
  if (certificate && !covers(certificate, hostName)) refuse(`its certificate is for ${certificate.subject}.`)
  host.certificateSource = keyVaultId ? 'KeyVault' : (host.certificateSource ?? 'Custom')
  host.negotiateClientCertificate ??= false
  host.defaultSslBinding ??= false
  const others = rivals(cloud, hostKey(hostName) ?? '', resource.id).filter(({ type }) => type === resource.type)
  if (others.length > 0)
    cloud.refuse(hostNameRules['apim-host-name-taken'], `The host name ${hostName} is in use by another service.`)
}

/** The built-in gateway host is always there, and always first. */
export function shapeHostNames(write: Write<ServiceProperties>): void {
  const { properties } = write.resource
  const hostName = gatewayHostOf(write.resource)
  const given = properties.hostnameConfigurations ?? []
  const custom = given.filter((host) => !same(host.hostName, hostName))
  const isSent = write.method === 'PUT' || valueAt(write.sent, 'properties.hostnameConfigurations') !== undefined
  for (const host of isSent ? custom : []) shapeCustomHost(write, host)
  const { negotiateClientCertificate = false } = given.find((host) => same(host.hostName, hostName)) ?? {}
  const defaultSslBinding = !custom.some((host) => host.defaultSslBinding)
  const builtIn = {
    type: 'Proxy',
    hostName,
    negotiateClientCertificate,
    defaultSslBinding,
    certificateSource: 'BuiltIn',
  }
  properties.hostnameConfigurations = [builtIn, ...custom]
  for (const authority of properties.certificates ?? []) takeUpload(write.cloud, authority)
}
