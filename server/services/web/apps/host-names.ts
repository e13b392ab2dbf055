// Each host name of an app is a binding, the default one too. The app lists them, so that it can be found by them.

import type { Cloud, Removal, Resource, ResourceId, Service, Write } from '../../../arm/door.ts'
import { azureDocs, defineRules, defineType, extendType, idOf, same } from '../../../arm/door.ts'
import { findRecordSet } from '../../network/dns/find-record-set.ts'
import { platformAddress } from '../../network/public-addresses.ts'
import { certificatesFor, covers } from '../certificates/certificates.ts'
import { INVALID_VALUE, WEB_RULES } from '../errors.ts'
import { presentLocation } from '../views.ts'
import { APP_TYPES, type App, type AppProperties, appOf, fullName, planOf, scmHostOf } from './model.ts'
import { verificationId } from './present.ts'

interface BindingProperties {
  sslState?: string
  thumbprint?: string
  virtualIP?: string
  siteName?: string
}

export const BINDINGS = APP_TYPES.map((type) => `${type}/hostNameBindings`)

const rules = defineRules(WEB_RULES, BINDINGS, {
  'web-hostname-invalid': {
    ...INVALID_VALUE,
    summary: 'A custom domain is no host name.',
    when: addsDomain,
    needs: { name: /^(\*\.)?([\p{L}\p{N}_-]{1,63}\.)+[\p{L}\p{N}-]{1,63}$/u },
    message: ['HostName'],
  },
  'web-binding-thumbprint-missing': {
    ...INVALID_VALUE,
    summary: 'A binding turns TLS on and names no certificate.',
    when: ({ resource }: Write<BindingProperties>): boolean => resource.properties.sslState !== undefined,
    required: 'properties.thumbprint',
    stage: 'shape',
    message: ['Thumbprint'],
  },
  'web-hostname-unverified': {
    summary: "A custom domain's DNS zone has no TXT record that proves its ownership.",
    extendedCode: '04006',
    template: 'A TXT record pointing from asuid.{0} to {1} was not found.',
    basis: 'reported',
    evidence: [
      'https://github.com/rcl-letsencrypt-auto-ssl/Lets-Encrypt-Auto/issues/25',
      'https://github.com/pulumi/pulumi-azure/issues/752',
    ],
    wayOut: "Add the asuid record with the app's custom_domain_verification_id, and make the binding depend on it.",
  },
  'web-hostname-taken': {
    summary: 'A host name is bound to two apps of one scale unit.',
    status: 409,
    template: 'The host name {0} is already assigned to another Azure website: {1}.',
    evidence: [azureDocs('articles/app-service/manage-custom-dns-migrate-domain')],
  },
  'web-certificate-not-found': {
    summary: "A binding names a thumbprint that no certificate in the app's region has.",
    status: 404,
    template: 'Certificate {0} was not found.',
    evidence: ['https://github.com/pulumi/pulumi-azure/issues/832'],
  },
  'web-certificate-for-other-host': {
    summary: 'A binding names a certificate that does not cover its host name.',
    status: 409,
    extendedCode: '04030',
    template: "The certificate with thumbprint '{0}' does not match the hostname '{1}'.",
    basis: 'reported',
    evidence: ['https://github.com/Azure/azure-powershell/issues/12843'],
  },
})

export function addsDomain({ cloud, id, previous }: Write<unknown>): boolean {
  return !previous && !same(id.name, appOf(cloud, id).properties.defaultHostName)
}

function checkNewHost(cloud: Cloud, app: App, host: string): void {
  const holders = cloud.lookup<Partial<AppProperties>>(`host:${host}`)
  const rival = holders.find(({ id, properties }) => id !== app.id && properties.webSpace === app.properties.webSpace)
  if (rival) cloud.refuse(rules['web-hostname-taken'], [host, rival.name])
  const domain = host.replace(/^\*\./, '')
  const proof = findRecordSet(cloud, `asuid.${domain}`, 'TXT')
  if (!proof) cloud.assume(`TXT record asuid.${domain}`)
  else if (!proof.values.some((value) => same(value, verificationId(app)))) {
    cloud.refuse(rules['web-hostname-unverified'], [domain, verificationId(app).toLowerCase()])
  }
}

function checkCertificate(cloud: Cloud, app: App, host: string, thumbprint: string): void {
  const [certificate] = certificatesFor(cloud, app, thumbprint)
  if (certificate) {
    if (!covers(certificate, host)) cloud.refuse(rules['web-certificate-for-other-host'], [thumbprint, host])
  } else if (planOf(cloud, app)) cloud.refuse(rules['web-certificate-not-found'], [thumbprint])
  else cloud.assume(`certificate ${thumbprint}`)
}

function listHostNames(cloud: Cloud, appId: ResourceId | undefined): void {
  const names = cloud.children(appId?.key ?? '', 'hostNameBindings').map(({ name }) => name.toLowerCase())
  cloud.update<AppProperties>(appId?.key ?? '', ({ properties }) => {
    properties.hostNames = [...names.filter((name) => name !== properties.defaultHostName), properties.defaultHostName]
  })
}

/** Older clients set a binding's certificate through the app. */
function bindFromApp({ cloud, resource, previous }: Write<AppProperties>): void {
  const bindingId = (host: string): string => `${resource.id}/hostNameBindings/${host}`
  if (!previous) cloud.put(bindingId(resource.properties.defaultHostName), {})
  const states = resource.properties.hostNameSslStates
  if (!states) return
  cloud.update<AppProperties>(resource.id, ({ properties }) => delete properties.hostNameSslStates)
  for (const { name = '', sslState, thumbprint, toUpdate } of states) {
    if (toUpdate && resource.properties.hostNames.includes(name.toLowerCase())) {
      cloud.put(bindingId(name), { properties: { sslState, thumbprint } })
    }
  }
}

function presentSslStates(view: App, cloud: Cloud): void {
  const stateOf = (name: string, hostType: string): object => {
    const binding = cloud.get<BindingProperties>(`${view.id}/hostNameBindings/${name}`)?.properties
    const { sslState = 'Disabled', thumbprint, virtualIP } = binding ?? {}
    return {
      name,
      sslState,
      thumbprint,
      virtualIP,
      ipBasedSslState: virtualIP ? 'Configured' : 'NotConfigured',
      hostType,
    }
  }
  const standard = view.properties.hostNames.map((name) => stateOf(name, 'Standard'))
  view.properties.hostNameSslStates = [...standard, stateOf(scmHostOf(view), 'Repository')]
}

export const hostNames: Service = {
  rules: [rules],
  types: APP_TYPES.flatMap((type) => [
    extendType<AppProperties>({ type, effects: bindFromApp, present: presentSslStates }),
    defineType<BindingProperties>({
      type: `${type}/hostNameBindings`,
      defaults: { properties: { hostNameType: 'Verified' } },
      lookupKeys: ({ properties: { thumbprint } }: Resource<BindingProperties>): string[] =>
        thumbprint ? [`web-binding:${thumbprint}`] : [],
      shape({ cloud, id, resource: { properties } }: Write<BindingProperties>): void {
        if ((properties.sslState ?? 'Disabled') === 'Disabled') properties.sslState = properties.thumbprint = undefined
        properties.siteName = fullName(appOf(cloud, id), '__')
        properties.virtualIP =
          properties.sslState === 'IpBasedEnabled' ? platformAddress(id.parent?.key ?? '') : undefined
      },
      check(write: Write<BindingProperties>): void {
        const { cloud, id, resource } = write
        const app = appOf(cloud, id)
        if (addsDomain(write)) checkNewHost(cloud, app, id.name)
        if (resource.properties.thumbprint) checkCertificate(cloud, app, id.name, resource.properties.thumbprint)
      },
      effects: ({ cloud, id }: Write<BindingProperties>): void => listHostNames(cloud, id.parent),
      afterRemove: ({ cloud, id }: Removal<BindingProperties>): void => listHostNames(cloud, id.parent),
      present(view: Resource<BindingProperties>, cloud: Cloud): void {
        view.name = `${fullName(appOf(cloud, idOf(view.id)), '/')}/${view.name}`
        presentLocation(view, cloud)
      },
    }),
  ]),
}
