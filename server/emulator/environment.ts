import { join } from 'node:path'
import { applyChanges } from '../edge/environment-changes.ts'
import { type TemporaryFolder, temporaryFolder } from '../system/temporary-folder.ts'
import type { EnvironmentOptions } from './types.ts'

/** The environments of one emulator's children. Terraform's private state lasts exactly as long as the cloud. */
export class ChildEnvironments {
  #temporaryFolder: TemporaryFolder | undefined

  constructor(
    private readonly url: string,
    private readonly stateDir: string | undefined,
  ) {}

  async create({
    subscription,
    allowedProviders = [],
    allowProvisioners,
    realWaits,
  }: EnvironmentOptions = {}): Promise<NodeJS.ProcessEnv> {
    const { clientEnvironment } = await import('../edge/client-environment.ts')
    const { guardedEnvironment, stateDirOf } = await import('../wrapper/child-environment.ts')
    const changes = await clientEnvironment({ url: this.url, subscriptionId: subscription })
    const guards = {
      allowProvider: [...allowedProviders],
      allowProvisioners: allowProvisioners || undefined,
      realWaits: realWaits || undefined,
    }
    // Each subscription is a cloud of its own, so one folder applied in two of them needs two states.
    const folder = join(this.#folder(), ...(subscription ? ['subscriptions', subscription.toLowerCase()] : []))
    return applyChanges(process.env, guardedEnvironment(changes, stateDirOf(folder), guards))
  }

  close(): void {
    this.#temporaryFolder?.remove()
  }

  #folder(): string {
    if (this.stateDir) return this.stateDir
    this.#temporaryFolder ??= temporaryFolder()
    return this.#temporaryFolder.path
  }
}
