// Rewrite rule sets: conditions on variables, and actions on headers and the URL.
import type { Part } from '../../services/network/delivery/application-gateway/model.ts'
import { unsupported } from '../traffic/failures.ts'
import type { Journey } from '../traffic/journey.ts'
import {
  type Call,
  cookieOf,
  type Headers,
  headerOf,
  headerValues,
  type Reply,
  setHeader,
  withQuery,
} from '../traffic/messages.ts'
import { firstMatch } from '../traffic/patterns.ts'

interface Condition {
  variable?: string
  pattern?: string
  ignoreCase?: boolean
  negate?: boolean
}

interface HeaderAction {
  headerName?: string
  headerValue?: string
  headerValueMatcher?: Condition
}

interface RewriteRule {
  name?: string
  ruleSequence?: number
  conditions?: Condition[]
  actionSet?: {
    requestHeaderConfigurations?: HeaderAction[]
    responseHeaderConfigurations?: HeaderAction[]
    urlConfiguration?: { modifiedPath?: string; modifiedQueryString?: string; reroute?: boolean }
  }
}

/** What conditions captured, by the name under which an action asks for it: `var_uri_path_1`. */
type Captures = Map<string, string>

const VARIABLE = /\{((?:var|http_req|http_resp|capt)_[\w-]+)\}/g

const SERVER_VARIABLES = new Map<string, (call: Call, original: Call) => string | number>(
  Object.entries({
    add_x_forwarded_for_proxy: (_: Call, { headers, clientIp }: Call): string =>
      [...headerValues(headers, 'x-forwarded-for'), clientIp].join(', '),
    client_ip: ({ clientIp }: Call): string => clientIp,
    client_port: ({ clientPort }: Call): number => clientPort,
    host: ({ hostname }: Call): string => hostname,
    http_method: ({ method }: Call): string => method,
    http_version: (): string => 'HTTP/1.1',
    query_string: ({ query }: Call): string => query,
    request_query: ({ query }: Call): string => query,
    request_scheme: ({ scheme }: Call): string => scheme,
    request_uri: (_: Call, { path, query }: Call): string => withQuery(path, query),
    server_port: ({ port }: Call): number => port,
    ssl_enabled: ({ scheme }: Call): string => (scheme === 'https' ? 'On' : ''),
    uri_path: ({ path }: Call): string => path,
  }),
)

const rulesBySet = new WeakMap<Part, RewriteRule[]>()

function rulesOf(set: Part): RewriteRule[] {
  const rules =
    rulesBySet.get(set) ??
    ((set.properties.rewriteRules ?? []) as RewriteRule[]).toSorted(
      (first, second) => (first.ruleSequence ?? 0) - (second.ruleSequence ?? 0),
    )
  rulesBySet.set(set, rules)
  return rules
}

const isAboutReply = ({ variable = '' }: Condition): boolean => /^(http_resp_|var_http_status$)/i.test(variable)

/** Applies rule sets to one request, and then to its answer. */
export class Rewriter {
  private readonly original: Call
  private reply: Reply | undefined
  /** The rules whose conditions on the request held, and that act on the answer. */
  private readonly pending: { rule: RewriteRule; captures: Captures }[] = []

  constructor(
    private readonly call: Call,
    private readonly journey: Journey,
  ) {
    this.original = { ...call, headers: { ...call.headers } }
  }

  rewriteRequest(set: Part | undefined): { reroutes: boolean } {
    let reroutes = false
    for (const rule of set ? rulesOf(set) : []) {
      const { conditions = [], actionSet: { requestHeaderConfigurations = [], urlConfiguration: url } = {} } = rule
      const captures: Captures = new Map()
      if (!conditions.every((condition) => isAboutReply(condition) || this.holds(condition, captures))) continue
      this.pending.push({ rule, captures })
      if (conditions.some(isAboutReply) || (!url && requestHeaderConfigurations.length === 0)) continue
      this.journey.note(`rewrite ${set?.name}/${rule.name}`)
      for (const action of requestHeaderConfigurations) this.rewriteHeader(this.call.headers, action, captures)
      const { path, query } = this.call
      Object.assign(this.call, {
        path: url?.modifiedPath ? this.fill(url.modifiedPath, captures).replace(/^\/*/, '/') : path,
        query: url?.modifiedQueryString === undefined ? query : this.fill(url.modifiedQueryString, captures),
      })
      reroutes ||= url?.reroute === true
    }
    return { reroutes }
  }

  rewriteReply(reply: Reply): void {
    this.reply = reply
    for (const { rule, captures } of this.pending) {
      const { conditions = [], actionSet: { responseHeaderConfigurations: actions = [] } = {} } = rule
      if (actions.length === 0 || !conditions.filter(isAboutReply).every((one) => this.holds(one, captures))) continue
      this.journey.note(`rewrite ${rule.name}, on the answer`)
      for (const action of actions) this.rewriteHeader(reply.headers, action, captures)
    }
  }

  /** An empty value deletes the header. A matcher picks the values that are rewritten, and leaves the rest. */
  private rewriteHeader(headers: Headers, action: HeaderAction, captures: Captures): void {
    const { headerName = '', headerValue = '', headerValueMatcher: matcher } = action
    const rewrite = (value: string): string =>
      this.holds({ ...matcher, variable: 'capt_header_value_matcher' }, captures, value)
        ? this.fill(headerValue, captures)
        : value
    const values = matcher?.pattern
      ? headerValues(headers, headerName).map(rewrite)
      : [this.fill(headerValue, captures)]
    setHeader(headers, headerName, values.filter(Boolean))
  }

  private holds(condition: Condition, captures: Captures, given?: string): boolean {
    const { variable = '', pattern, ignoreCase, negate = false } = condition
    const value = given ?? this.valueOf(variable)
    if (!pattern) return (value !== '') !== negate
    const groups = firstMatch(pattern, ignoreCase ? 'i' : '', value, this.journey.budget)
    for (const [index, text] of groups?.entries() ?? []) captures.set(`${variable}_${index}`, text)
    return (groups !== undefined) !== negate
  }

  private fill(template: string, captures: Captures): string {
    return template.replace(VARIABLE, (_, name: string) => {
      const value = captures.get(name) ?? (/_\d$/.test(name) ? '' : this.valueOf(name))
      this.journey.budget.spendOnText(value.length * 10)
      return value
    })
  }

  private valueOf(variable: string): string {
    const [, kind = '', name = ''] = /^(var_cookie|var|http_req|http_resp)_(.*)$/i.exec(variable) ?? []
    const source = kind.toLowerCase()
    if (source === 'http_req') return headerOf(this.call.headers, name) ?? ''
    if (source === 'http_resp') return headerOf(this.reply?.headers ?? {}, name) ?? ''
    if (source === 'var_cookie') return cookieOf(this.call.headers, name) ?? ''
    if (name === 'http_status') return String(this.reply?.status ?? '')
    const read = SERVER_VARIABLES.get(name.toLowerCase())
    if (!read) throw unsupported(`the variable ${variable} in a rewrite rule`)
    return String(read(this.call, this.original))
  }
}
