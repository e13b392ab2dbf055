import { unescape as unescapePath } from 'node:querystring'
import { ArmError, type Cloud, defineRules, notImplemented, type RouteCall, type Service } from '../../arm/door.ts'
import { type Answer, answer } from '../../common/http.ts'
import { ACCOUNT, accountNamed } from './accounts.ts'
import { answerFile } from './files.ts'
import { answerHolder, createHolder, holderId, requireHolder } from './holders.ts'
import type { StorageCall, StorageService } from './wire.ts'
import { element, XML_HEADERS, xmlAnswer, xmlDocument, xmlParts } from './wire.ts'

const NO_RETENTION = '<RetentionPolicy><Enabled>false</Enabled></RetentionPolicy>'
const NO_METRICS = `<Version>1.0</Version><Enabled>false</Enabled>${NO_RETENTION}`
const DEFAULT_SETTINGS = {
  Logging: `<Logging><Version>1.0</Version><Read>false</Read><Write>false</Write><Delete>false</Delete>${NO_RETENTION}</Logging>`,
  HourMetrics: `<HourMetrics>${NO_METRICS}</HourMetrics>`,
  MinuteMetrics: `<MinuteMetrics>${NO_METRICS}</MinuteMetrics>`,
  Cors: '<Cors/>',
}
const NO_WEBSITE = { StaticWebsite: '<StaticWebsite><Enabled>false</Enabled></StaticWebsite>' }

const rules = defineRules({}, ACCOUNT, {
  'storage-shared-key-not-permitted': {
    summary: 'A request is signed with the key of an account that does not allow shared keys.',
    status: 403,
    code: 'KeyBasedAuthenticationNotPermitted',
    evidence: [
      'https://github.com/Azure/ARO-RP/blob/668755cf59fa3d04e678ef9400be0af6ba0b7e7c/pkg/hive/failure/reasons_test.go',
    ],
    wayOut: 'Set storage_use_azuread in the provider block.',
  },
})

/** Each top-level element is one setting, and a write replaces those that it gives. */
function answerSettings({ cloud, request, account, service, operation }: StorageCall): Answer | undefined {
  const serviceId = `${account.id}/${service}Services/default`
  const stored = cloud.hidden<Record<string, string>>(serviceId)
  if (operation === 'GET properties') {
    const settings = { ...DEFAULT_SETTINGS, ...(service === 'blob' && NO_WEBSITE), ...stored }
    return xmlAnswer('StorageServiceProperties', Object.values(settings).join(''))
  }
  if (operation !== 'PUT properties') return undefined
  const sent = Object.fromEntries(xmlParts(request).filter(([name]) => /^[A-Z]/.test(name)))
  cloud.put(serviceId, {}, sent)
  const website = holderId(account.id, 'blob', '$web')
  if (/<Enabled>\s*true/i.test(sent.StaticWebsite ?? '') && !cloud.get(website)) cloud.put(website, {})
  return answer(202)
}

function locateBlob(cloud: Cloud, url: string): [holderId: string, name: string] | undefined {
  const [, name = '', container = '', blob = ''] =
    /^https?:\/\/(\w+)\.blob\.core\.windows\.net\/([^/?]+)\/([^?]+)/i.exec(url) ?? []
  const account = accountNamed(cloud, name)
  return account && [holderId(account.id, 'blob', container), unescapePath(blob)]
}

function route(call: StorageCall): Answer | undefined {
  const { cloud, request, service, operation } = call
  const [first, ...rest] = request.segments
  if (first === undefined) return answerSettings(call)
  if (service === 'table') {
    if (first === 'Tables' && operation === 'POST') return createHolder(call, String(request.json().TableName ?? ''))
    const name = /^Tables\('(.*)'\)$/.exec(first)?.[1] ?? (operation.endsWith(' acl') ? first : undefined)
    return name === undefined ? undefined : answerHolder(call, name)
  }
  if (rest.length === 0) return answerHolder(call, first)
  if (service === 'queue') return undefined
  return answerFile(call, requireHolder(call, first).id, rest.join('/'), (url) => locateBlob(cloud, url))
}

function answerStorage({ cloud, request }: RouteCall): Answer {
  const [label = '', service] = request.host.split('.') as [string, StorageService]
  const account = accountNamed(cloud, label.replace(/-.*/, ''))
  if (!account || !cloud.get(`${account.id}/${service}Services/default`)) {
    throw new ArmError(404, 'ResourceNotFound', `No storage account has the host name ${request.host}.`)
  }
  if (account.properties.allowSharedKeyAccess === false && request.header('authorization')?.startsWith('SharedKey')) {
    cloud.refuse(
      rules['storage-shared-key-not-permitted'],
      'Key based authentication is not permitted on this storage account.',
    )
  }
  const operation = `${request.isRead ? 'GET' : request.method} ${request.parameter('comp') ?? ''}`.trim()
  const result = route({ cloud, request, account, service, operation })
  if (!result) throw notImplemented(`${operation} on ${request.host}${request.path}`)
  return result
}

function inStorageFormat({ status, code, message, extras }: ArmError): ArmError {
  const body = xmlDocument('Error', element('Code', code) + element('Message', message))
  return new ArmError(status, code, message, { ...extras, body, headers: { ...XML_HEADERS, 'x-ms-error-code': code } })
}

export const storageDataPlane: Service = {
  rules: [rules],
  dataPlanes: [
    {
      hosts: ['blob', 'file', 'queue', 'table'].map((service) => `*.${service}.core.windows.net`),
      handle(call: RouteCall): Answer {
        try {
          return answerStorage(call)
        } catch (error) {
          throw error instanceof ArmError ? inStorageFormat(error) : error
        }
      },
    },
  ],
}
