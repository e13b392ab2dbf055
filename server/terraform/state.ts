import { UserError } from '../common/user-error.ts'
import { readJson } from '../system/files.ts'
import { quote } from './hcl/native.ts'

export interface StateResource {
  module?: string
  mode: 'managed' | 'data'
  type: string
  name: string
  provider: string
  instances: {
    index_key?: string | number
    attributes?: Record<string, unknown>
    sensitive_attributes?: { type: string; value: unknown }[][]
  }[]
}

export interface State {
  outputs: Record<string, { value: unknown; type: unknown; sensitive?: boolean }>
  resources: StateResource[]
}

export interface Instance {
  address: string
  id: string
  resource: StateResource
  attributes: Record<string, unknown>
}

/** Reads a state file directly, because `terraform show` would start every provider to do it. No file is no resources. */
export function readState(path: string): State {
  const state = readJson<Partial<State> & { version?: number }>(path)
  if (state === undefined) return { outputs: {}, resources: [] }
  if (state?.version !== 4 || !Array.isArray(state.resources))
    throw new UserError('The Terraform state is in a form that Fauxzure cannot read.')
  return { outputs: state.outputs ?? {}, resources: state.resources }
}

export function managedInstances(state: State): Instance[] {
  return state.resources
    .filter(({ mode }) => mode === 'managed')
    .flatMap((resource) =>
      resource.instances.map(({ index_key: key, attributes = {} }) => {
        const index = key === undefined ? '' : `[${typeof key === 'string' ? quote(key) : key}]`
        const address = `${resource.module ? `${resource.module}.` : ''}${resource.type}.${resource.name}${index}`
        return { address, id: String(attributes.id ?? ''), resource, attributes }
      }),
    )
}
