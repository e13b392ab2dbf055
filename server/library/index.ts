import { startEmulator as start } from '../emulator/start.ts'
import type { Emulator, EmulatorOptions } from '../emulator/types.ts'

export type * from '../emulator/types.ts'

/**
 * Starts an emulator in this process, on a port of its own. Several of them share nothing.
 * @example
 * const emulator = await startEmulator({ fixtures: ['hub-network'] })
 * await promisify(execFile)('terraform', ['test'], { env: await emulator.environment() })
 * await emulator.close()
 */
export const startEmulator: (options?: EmulatorOptions) => Promise<Emulator> = start
