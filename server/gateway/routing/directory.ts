// Which gateway answers for a host name or an address.
import { isIP } from 'node:net'
import type { Cloud } from '../../arm/cloud.ts'
import { idOf, same, topLevelOf } from '../../arm/ids.ts'
import { referencesOf } from '../../arm/references.ts'
import type { Resource } from '../../arm/service.ts'
import { valueAt } from '../../common/json.ts'
import { isAzureHost } from '../../edge/hosts.ts'
import { parseAddress } from '../../services/network/cidr.ts'
import {
  hostNamesOf,
  type PartProperties,
  WILDCARD_HOST_KEY,
} from '../../services/network/delivery/application-gateway/model.ts'
import { findRecordSet } from '../../services/network/dns/find-record-set.ts'
import { holdersOf } from '../../services/network/private-addresses.ts'
import { PUBLIC_IP } from '../../services/network/public-addresses.ts'
import { type Gateway, gatewayOf, KINDS } from './kinds.ts'
import { matchesHost } from './routes.ts'

const MAX_CACHED_HOSTS = 10_000
const MAX_DNS_STEPS = 5
/** A listener for `*` or `*.com` must not take over the internet, so such a one is reached by its address. */
const ENDS_IN_A_DOMAIN = /\.[^*?.]+\.[^*?.]+$/
const FRONT_TO_BACK = [...KINDS.values()]

export class Directory {
  private readonly cache = new Map<string, Gateway[]>()
  private version = -1

  constructor(private readonly cloud: Cloud) {}

  /** The gateways that have a host, the one that a caller from outside reaches first. */
  gatewaysAt(hostname: string): Gateway[] {
    return this.cached(hostname, () => this.find(hostname, MAX_DNS_STEPS))
  }

  /** The same for a gateway's back end, which may also be a private address in its own or a peered network. */
  gatewaysBehind(caller: Gateway, hostname: string): Gateway[] {
    return this.cached(`${caller.id.key} ${hostname}`, () => {
      const address = parseAddress(hostname)
      const holders = address ? this.subnetsNear(caller).flatMap(({ id }) => holdersOf(this.cloud, id, address)) : []
      return [...this.gatewaysOf(holders), ...this.gatewaysAt(hostname)]
    })
  }

  private cached(key: string, find: () => Gateway[]): Gateway[] {
    const version = this.cloud.stateVersion
    if (version !== this.version || this.cache.size >= MAX_CACHED_HOSTS) this.cache.clear()
    this.version = version
    const found = this.cache.get(key) ?? find()
    this.cache.set(key, found)
    return found
  }

  private find(hostname: string, stepsLeft: number): Gateway[] {
    const { cloud } = this
    if (isIP(hostname)) return this.gatewaysOf(cloud.lookup(`ip:${hostname}`))
    const exact = cloud.lookup(`host:${hostname}`)
    // A listener may name any host, but that does not move one of Azure's own names to it.
    if (isAzureHost(hostname)) return this.gatewaysOf(exact.filter(({ type }) => !/listeners$/i.test(type)))
    const claimed = this.gatewaysOf(exact.length > 0 ? exact : this.wildcardHolders(hostname))
    claimed.sort((first, second) => FRONT_TO_BACK.indexOf(first.kind) - FRONT_TO_BACK.indexOf(second.kind))
    const answers = stepsLeft > 0 ? (['CNAME', 'A'] as const).map((type) => findRecordSet(cloud, hostname, type)) : []
    const pointedAt = answers.flatMap((answer) => [
      ...this.gatewaysOf([cloud.get(answer?.aliasTarget) ?? []].flat()),
      ...(answer?.values.slice(0, 1) ?? []).flatMap((value) => this.find(value, stepsLeft - 1)),
    ])
    return [...pointedAt, ...claimed]
  }

  private wildcardHolders(hostname: string): Resource<unknown>[] {
    const listeners = this.cloud
      .lookup<PartProperties>(WILDCARD_HOST_KEY)
      .filter((part) => hostNamesOf(part).some((name) => ENDS_IN_A_DOMAIN.test(name) && matchesHost(name, hostname)))
    const wildcard = hostname.replace(/^[^.]+/, '*')
    return [...(ENDS_IN_A_DOMAIN.test(wildcard) ? this.cloud.lookup(`host:${wildcard}`) : []), ...listeners]
  }

  /** A public address stands for the gateway that uses it. */
  private gatewaysOf(holders: readonly Resource<unknown>[]): Gateway[] {
    return holders
      .flatMap((holder) =>
        same(holder.type, PUBLIC_IP) ? this.cloud.referrers(holder.id).map(({ source }) => source) : [holder],
      )
      .filter(({ type }) => !/^Microsoft\.Cdn\/profiles\/endpoints/i.test(type))
      .flatMap(({ id }) => gatewayOf(idOf(id)) ?? [])
  }

  private subnetsNear({ id }: Gateway): Resource[] {
    const { cloud } = this
    const networks = [cloud.get(id.key) ?? [], cloud.children(id.key, 'gatewayIPConfigurations')]
      .flat()
      .flatMap(referencesOf)
      .filter(({ path }) => /subnet/i.test(path))
      .map(({ target }) => topLevelOf(idOf(target)).id)
    const peers = networks
      .flatMap((network) => cloud.children(network, 'virtualNetworkPeerings'))
      .map((peering) => String(valueAt(peering, 'properties.remoteVirtualNetwork.id')))
    return [...networks, ...peers].flatMap((network) => cloud.children(network, 'subnets'))
  }
}
