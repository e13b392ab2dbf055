import { existsSync, readdirSync } from 'node:fs'
import { join, relative, resolve } from 'node:path'
import { readJson, shortHash, writeText } from '../system/files.ts'
import type { State } from '../terraform/state.ts'
import type { Backend } from './backend.ts'

export const stateFileName = 'terraform.tfstate'
/** The name of the given outputs that answer every `terraform_remote_state` which nothing else answers. */
export const anyRemoteState = '_any'

export function isWorkspaceName(name: string): boolean {
  return /^\w[\w.-]*$/.test(name)
}

/** Where a workspace's state is, below the folder of a private state. */
export function workspaceFolder(stateFolder: string, workspace: string): string {
  return workspace === 'default' ? stateFolder : join(stateFolder, 'workspaces', workspace)
}

/**
 * The private Terraform states in a state folder: one for each pair of Terraform folder and real backend location.
 * Paths are kept relative, so a project can move together with its `.fauxzure`.
 */
export class PrivateStates {
  private readonly root: string

  constructor(private readonly stateDir: string) {
    this.root = join(stateDir, 'terraform')
  }

  /** The folder of the state that stands in for a backend. */
  folderFor(terraformFolder: string, backend: Backend): string {
    const identity = [relative(this.stateDir, terraformFolder), this.portable(terraformFolder, backend)]
    return join(this.root, 'states', shortHash(JSON.stringify(identity)))
  }

  /** Makes that folder, and lets other configurations find it through `terraform_remote_state`. */
  register(terraformFolder: string, backend: Backend): string {
    const folder = this.folderFor(terraformFolder, backend)
    writeText(join(folder, 'backend.json'), JSON.stringify(this.portable(terraformFolder, backend)))
    return folder
  }

  /** The registered states. A local backend's path is absolute here. */
  list(): (Backend & { folder: string })[] {
    const parent = join(this.root, 'states')
    return (existsSync(parent) ? readdirSync(parent) : []).flatMap((name) => {
      const backend = readJson<Backend>(join(parent, name, 'backend.json'))
      if (backend?.type === 'local') backend.location.path = resolve(this.stateDir, backend.location.path ?? '')
      return backend && Object.keys(backend.location).length > 0 ? [{ ...backend, folder: join(parent, name) }] : []
    })
  }

  /** The folder of the outputs that were given for a data source's name, if there are any. */
  givenFolder(name: string): string | undefined {
    const folder = join(this.root, 'given', name)
    return existsSync(join(folder, stateFileName)) ? folder : undefined
  }

  giveOutputs(name: string, outputs: State['outputs']): void {
    const state = { version: 4, terraform_version: '1.0.0', serial: 1, lineage: 'given', outputs, resources: [] }
    writeText(join(this.root, 'given', name, stateFileName), JSON.stringify(state))
  }

  /** Where a plan that was asked for at `path` is really kept. */
  planFile(path: string): string {
    return join(this.root, 'plans', shortHash(relative(this.stateDir, path)))
  }

  private portable(terraformFolder: string, backend: Backend): Backend {
    if (backend.type !== 'local') return backend
    const path = relative(this.stateDir, resolve(terraformFolder, backend.location.path ?? ''))
    return { type: 'local', location: { path } }
  }
}
