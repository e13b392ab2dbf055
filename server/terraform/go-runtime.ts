import { totalmem } from 'node:os'

/**
 * Makes Terraform and its providers collect garbage less often, which saves much of the time that they spend on
 * azurerm's schema. Near half of the memory, Go collects as often as it must. What the user has set stays.
 */
export function goRuntimeVariables(env: NodeJS.ProcessEnv): Record<string, string> {
  const memoryBytes = Math.min(totalmem(), process.constrainedMemory() || Number.POSITIVE_INFINITY)
  return { GOGC: env.GOGC || '400', GOMEMLIMIT: env.GOMEMLIMIT || String(Math.floor(memoryBytes / 2)) }
}
