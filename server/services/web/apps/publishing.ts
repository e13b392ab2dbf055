// The credentials with which content is deployed, and the policies that turn them off.

import type { Cloud, OperationPlan, Service } from '../../../arm/door.ts'
import { defineType, extendType, pollingHeaders } from '../../../arm/door.ts'
import { type Answer, ok } from '../../../common/http.ts'
import { escapeXml } from '../../../common/xml.ts'
import { cannotFind, invalidValue } from '../errors.ts'
import { newKey, partView, sentProperties } from '../views.ts'
import { APP_TYPES, type App, type AppCall, appEndpoints, changeApp, fullName, hiddenOf, scmHostOf } from './model.ts'
import { derivedFields } from './present.ts'

const POLICIES = 'basicPublishingCredentialsPolicies'
const PROTOCOLS = ['ftp', 'scm']

export function credentialsOf(cloud: Cloud, app: App): { user: string; password: string } {
  return { user: `$${fullName(app, '__')}`, password: hiddenOf(cloud, app).password ?? '' }
}

export function allowsPassword(cloud: Cloud, app: App, protocol: string): boolean {
  return hiddenOf(cloud, app).basicAuth?.[protocol] ?? true
}

/** The SDKs treat this read as long-running, and sleep unless they are told where to poll. */
function listCredentials({ cloud, request, id, resource }: AppCall): Answer {
  const { user, password } = credentialsOf(cloud, resource)
  const scmUri = `https://${user}:${password}@${scmHostOf(resource)}`
  const properties = { publishingUserName: user, publishingPassword: password, isDeleted: false, scmUri }
  const view = { ...partView(resource, `publishingcredentials/${user}`, properties), name: resource.name }
  const plan: OperationPlan = {
    id,
    action: undefined,
    resource: cloud.get(id.key),
    status: 200,
    polling: 'asyncOperation',
    durationMs: 0,
    sendsRetryAfter: true,
  }
  return ok(view, pollingHeaders(request, plan, cloud.operations.start(plan)))
}

function publishProfiles({ cloud, resource }: AppCall): Answer {
  const { user, password } = credentialsOf(cloud, resource)
  const { ftpsHostName, ftpUsername } = derivedFields(cloud, resource)
  const scm = { publishUrl: `${scmHostOf(resource)}:443`, userName: user }
  const profiles = Object.entries({
    'Web Deploy': { publishMethod: 'MSDeploy', ...scm, msdeploySite: fullName(resource, '__') },
    FTP: { publishMethod: 'FTP', publishUrl: ftpsHostName, ftpPassiveMode: 'True', userName: ftpUsername },
    'Zip Deploy': { publishMethod: 'ZipDeploy', ...scm },
  }).map(([title, fields]) => {
    const attributes = Object.entries({
      profileName: `${fullName(resource, '-')} - ${title}`,
      ...fields,
      userPWD: password,
      destinationAppUrl: `http://${resource.properties.defaultHostName}`,
      webSystem: 'WebSites',
    }).map(([name, value]) => `${name}="${escapeXml(String(value))}"`)
    return `<publishProfile ${attributes.join(' ')}><databases /></publishProfile>`
  })
  return ok(`<publishData>${profiles.join('')}</publishData>`, { 'content-type': 'application/xml' })
}

function policyView({ cloud, resource }: AppCall, protocol: string): object {
  return partView(resource, `${POLICIES}/${protocol}`, { allow: allowsPassword(cloud, resource, protocol) })
}

function protocolOf({ params: { protocol = '' } }: AppCall): string {
  if (!PROTOCOLS.includes(protocol.toLowerCase())) throw cannotFind('policy', protocol)
  return protocol.toLowerCase()
}

function writePolicy(call: AppCall): Answer {
  const protocol = protocolOf(call)
  const { allow } = sentProperties(call, `${POLICIES}/${protocol}`)
  if (typeof allow !== 'boolean') throw invalidValue('allow')
  changeApp(call.cloud, call.resource, (_, hidden) => {
    hidden.basicAuth = { ...hidden.basicAuth, [protocol]: allow }
  })
  return ok(policyView(call, protocol))
}

export const publishing: Service = {
  types: [
    ...APP_TYPES.map((type) => defineType({ type: `${type}/${POLICIES}` })),
    ...APP_TYPES.map((type) => extendType({ type, hiddenConfig: ['basicAuth'] })),
    ...appEndpoints({
      'POST config/publishingcredentials/list': listCredentials,
      'POST publishxml': publishProfiles,
      'POST newpassword': ({ cloud, resource }: AppCall): Answer => {
        changeApp(cloud, resource, (_, hidden) => Object.assign(hidden, { password: newKey(cloud, 45) }))
        return ok()
      },
      [`GET ${POLICIES}`]: (call: AppCall): Answer => ok({ value: PROTOCOLS.map((name) => policyView(call, name)) }),
      [`GET ${POLICIES}/{protocol}`]: (call: AppCall): Answer => ok(policyView(call, protocolOf(call))),
      [`PUT ${POLICIES}/{protocol}`]: writePolicy,
    }),
  ],
}
