import { existsSync } from 'node:fs'
import { join, relative, resolve } from 'node:path'
import { UserError } from '../common/user-error.ts'
import { isInside } from '../system/files.ts'
import type { Flag } from '../terraform/arguments.ts'
import type { Configuration } from '../terraform/configuration.ts'
import { blocksOf } from '../terraform/hcl/native.ts'

/** `-var` and `-var-file` in the order given, since a later one wins. Files have absolute paths. */
export type Inputs = readonly Flag[]

/** A relative `-var-file` is looked for in the working folder, and then in the one being checked, as with `-chdir`. */
export function resolveInputs(flags: readonly Flag[], folder: string): Inputs {
  return flags.map(({ name, value = '' }) => {
    if (name === 'var' && !value.includes('=')) throw new UserError('Write -var NAME=VALUE.')
    if (name === 'var') return { name, value }
    const path = [resolve(value), resolve(folder, value)].find((candidate) => existsSync(candidate))
    if (!path) throw new UserError(`The -var-file ${value} does not exist.`)
    return { name, value: path }
  })
}

/** Uses the old tree's own version of each variable file, so that a change to one shows as a change. */
export function inputsInTree(inputs: Inputs, newTree: string, oldTree: string): Inputs {
  return inputs.map(({ name, value = '' }) => {
    const old = name === 'var-file' && isInside(newTree, value) ? join(oldTree, relative(newTree, value)) : ''
    return { name, value: old && existsSync(old) ? old : value }
  })
}

function nameOf(assignment = ''): string {
  return assignment.slice(0, assignment.indexOf('=')).trim()
}

/** Terraform refuses a `-var` that is not declared, and another folder than the one under test need not declare all. */
export function declaredInputs(inputs: Inputs, { root }: Configuration): Inputs {
  const declared = new Set(blocksOf(root, 'variable').map(({ labels }) => labels[0]))
  return inputs.filter(({ name, value }) => name !== 'var' || declared.has(nameOf(value)))
}
