import { type ClientOptions, clientEnvironment } from '../edge/client-environment.ts'
import type { EnvironmentChanges } from '../edge/environment-changes.ts'
import { controlClient } from './client.ts'

/** `clientEnvironment` for an emulator in another process, whose CAs may be another user's or a container's. */
export async function runningServerEnvironment(
  options: Omit<ClientOptions, 'authorities'>,
): Promise<EnvironmentChanges> {
  const client = controlClient(options.url, (options.base ?? process.env).FAUXZURE_TOKEN)
  const authorities = await Promise.all([client.text('GET', '/ca.pem'), client.text('GET', '/custom-domain-ca.pem')])
  return clientEnvironment({ ...options, url: client.url, authorities })
}
