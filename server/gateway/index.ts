import type { LinkPolicy } from '../edge/fetch-link.ts'
import { onFirstUse, type StreamedHosts } from '../edge/router.ts'
import type { Engine } from '../engine/engine.ts'
import { Directory } from './routing/directory.ts'

export interface GatewayOptions extends Pick<LinkPolicy, 'backends' | 'outbound'> {
  readonly engine: Engine
  /** Answers a policy's call to the emulator's own sign-in. */
  signIn(request: Request): Promise<Response>
}

/** The hosts of all gateways. What carries their traffic is loaded with the first request. */
export function gatewayHosts(options: GatewayOptions): StreamedHosts {
  const directory = new Directory(options.engine.cloud)
  return {
    serves: (hostname: string): boolean => directory.gatewaysAt(hostname).length > 0,
    handle: onFirstUse(async () => (await import('./traffic/listener.ts')).gatewayListener(options, directory)),
  }
}
