import type { Json } from '../../../../common/json.ts'
import type { Cidr } from '../../../network/cidr.ts'
import { ADDRESS_BITS, blockOf, formatAddress, formatCidr, parseCidr, sizeOf } from '../../../network/cidr.ts'
import type { Arguments, FunctionTable } from '../arguments.ts'

function networkOf(args: Arguments): Cidr {
  const network = parseCidr(args.text(0))
  if (!network) throw args.problem('expects a range in CIDR notation')
  return network
}

/** IPv4 keeps back the address of the network and that for broadcasts, unless there are no others. */
function usable(network: Cidr): [first: bigint, last: bigint] {
  const kept = network.version === 'IPv4' && sizeOf(network) > 2n ? 1n : 0n
  return [network.first + kept, network.last - kept]
}

function indexBelow(args: Arguments, at: number, count: bigint): bigint {
  const index = BigInt(args.integer(at))
  if (index < 0n || index >= count) throw args.problem(`expects an index that is not negative, and less than ${count}`)
  return index
}

function describe(args: Arguments): Json {
  const network = networkOf(args)
  const { version, first, last, length } = network
  const [firstUsable, lastUsable] = usable(network)
  return {
    network: formatAddress(version, first),
    netmask: formatAddress(version, (1n << BigInt(ADDRESS_BITS[version])) - sizeOf(network)),
    ...(version === 'IPv4' && { broadcast: formatAddress(version, last) }),
    firstUsable: formatAddress(version, firstUsable),
    lastUsable: formatAddress(version, lastUsable),
    cidr: length,
  }
}

function cidrSubnet(args: Arguments): string {
  const network = networkOf(args)
  const { version, first } = network
  const length = args.integer(1)
  if (length < network.length || length > ADDRESS_BITS[version]) {
    throw args.problem(`expects a prefix length from ${network.length} to ${ADDRESS_BITS[version]}`)
  }
  const size = sizeOf(blockOf(version, first, length))
  return formatCidr(blockOf(version, first + size * indexBelow(args, 2, sizeOf(network) / size), length))
}

/** Hosts are counted from the address after the network's own, in IPv6 too. */
function cidrHost(args: Arguments): string {
  const network = networkOf(args)
  const [, last] = usable(network)
  const first = sizeOf(network) > 2n ? network.first + 1n : network.first
  return formatAddress(network.version, first + indexBelow(args, 1, last - first + 1n))
}

export const cidrFunctions: FunctionTable = { cidrHost, cidrSubnet, parseCidr: describe }
