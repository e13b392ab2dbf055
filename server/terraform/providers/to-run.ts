import { type Configuration, declarations, placeOf } from '../configuration.ts'
import { blocksOf, literal } from '../hcl/native.ts'
import { azurerm } from '../providers.ts'
import { withShortWaits } from '../short-waits/cache.ts'
import type { HostedProvider } from './host.ts'
import type { InstalledProvider } from './installed.ts'

export interface ProviderChoice {
  /** `--real-waits`. */
  realWaits: boolean
  /** Whether many commands follow, so that a lasting process of azurerm pays even with its own waits. */
  keepsWarm: boolean
  /** Asked before each piece of work, since a scenario can be switched during an apply. */
  isTimeInPlay(): Promise<boolean> | boolean
  notice(line: string): void
}

/** azurerm's longest fixed wait. A resource that is given less time may run out of it by sleeping alone. */
const longestWaitSeconds = 300
const secondsPerUnit: Record<string, number> = { h: 3600, m: 60, s: 1 }

function secondsIn(duration: string): number {
  const parts = [...duration.matchAll(/([\d.]+)([a-zµ]+)/g)]
  return parts.reduce((sum, [, amount, unit = '']) => sum + Number(amount) * (secondsPerUnit[unit] ?? 0), 0)
}

/** Where a resource of a provider has a timeout that its waits could use up. */
function tightTimeout({ modules }: Configuration, source: string): string | undefined {
  const prefix = `${source.replace(/.*\//, '')}_`
  const block = modules
    .flatMap((module) => declarations(module, 'resource'))
    .filter(({ labels }) => labels[0]?.startsWith(prefix))
    .flatMap((resource) => blocksOf(resource, 'timeouts'))
    .find(({ attributes }) =>
      ['create', 'update', 'delete']
        .flatMap((name) => literal(attributes.get(name)) ?? [])
        .some((duration) => secondsIn(duration) < longestWaitSeconds),
    )
  return block && placeOf(block)
}

/** How Fauxzure runs an installed provider. Nothing leaves it to Terraform. */
export async function providerToRun(
  provider: InstalledProvider,
  configuration: Configuration,
  { realWaits, keepsWarm, isTimeInPlay, notice }: ProviderChoice,
): Promise<HostedProvider | undefined> {
  const { address, source, program: original } = provider
  const copy = realWaits ? undefined : await withShortWaits(provider, notice)
  const tight = copy && tightTimeout(configuration, source)
  if (tight) notice(`${source} keeps its own waits, since they may use up the timeout at ${tight}.`)
  if (copy && !tight) return { address, program: async () => ((await isTimeInPlay()) ? original : copy) }
  return keepsWarm && source === azurerm ? { address, program: async () => original } : undefined
}
