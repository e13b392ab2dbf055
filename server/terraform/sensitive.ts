// What Terraform holds to be sensitive, in its own words: in a state, in a plan, and in the values of variables.
import { spawnSync } from 'node:child_process'
import { mkdtempSync, readdirSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { isObject } from '../common/json.ts'
import { textsIn } from '../common/known-secrets.ts'
import { MASK, maskSecrets } from '../common/secrets.ts'
import { type Flag, formatFlag } from './arguments.ts'
import type { Configuration } from './configuration.ts'
import { environmentFor, type Starter } from './hand-over.ts'
import { type Body, blocksOf, literal, quote } from './hcl/native.ts'
import { member } from './plan.ts'
import type { State } from './state.ts'

export const autoVariableFile = /^(terraform|.*\.auto)\.tfvars(\.json)?$/

/** The limit for a plan that is made only to learn from. */
export const planPatienceMs = 60_000

/** The arguments of such a plan. */
export function planToLearnFrom(file: string, inputs: readonly Flag[]): string[] {
  return ['plan', '-refresh=false', '-input=false', '-lock=false', `-out=${file}`, ...inputs.map(formatFlag)]
}

const valuesAndMarks = [
  ['before', 'before_sensitive'],
  ['after', 'after_sensitive'],
  ['values', 'sensitive_values'],
] as const

/** Terraform marks a whole set of blocks for one secret in it, and their names and types would mask common words. */
function textsMarked(value: unknown): string[] {
  if (!Array.isArray(value)) return textsIn(value)
  return value.flatMap((item) => textsIn(isObject(item) ? { ...item, name: null, type: null } : item))
}

export function sensitiveInState({ resources, outputs }: State): string[] {
  const attributes = resources
    .flatMap(({ instances }) => instances)
    .flatMap(({ attributes, sensitive_attributes: paths = [] }) =>
      paths.map((path) => path.map(({ value }) => String(member(value, 'value') ?? value)).reduce(member, attributes)),
    )
  const marked = Object.values(outputs).flatMap(({ sensitive, value }) => (sensitive ? [value] : []))
  return [...attributes, ...marked].flatMap(textsMarked)
}

function underMarks(value: unknown, marks: unknown): string[] {
  if (marks === true) return textsMarked(value)
  return Object.entries(marks ?? {}).flatMap(([key, inner]) => underMarks(member(value, key), inner))
}

/** Takes the parsed output of `terraform show -json PLAN`. */
export function sensitiveInPlan(plan: unknown): string[] {
  if (typeof plan !== 'object' || plan === null) return []
  const own = valuesAndMarks.flatMap(([value, marks]) => underMarks(member(plan, value), member(plan, marks)))
  return [...own, ...Object.values(plan).flatMap(sensitiveInPlan)]
}

/** Whether a configuration marks anything itself. */
export function marksAnything({ modules }: Configuration): boolean {
  const marks = ({ attributes, blocks }: Body): boolean =>
    attributes.has('sensitive') ||
    [...attributes.values()].some((text) => /\bsensitive\s*\(/.test(text)) ||
    blocks.some(marks)
  return modules.some(({ blocks }) => blocks.some(marks))
}

/** The root's variables that are declared sensitive, here or in a module, or that are named like secrets. */
function secretVariables({ root, modules }: Configuration): Map<string, Body['attributes']> {
  const marked = modules
    .flatMap((module) => blocksOf(module, 'variable'))
    .filter(({ attributes }) => ['sensitive', 'ephemeral'].some((name) => attributes.get(name)?.includes('true')))
    .map(({ labels }) => labels[0])
  const variables = new Map<string, Body['attributes']>()
  for (const { labels, attributes } of blocksOf(root, 'variable')) {
    const name = labels[0] ?? ''
    if (marked.includes(name) || maskSecrets({ [name]: 'x' })[name] === MASK)
      variables.set(name, new Map([...(variables.get(name) ?? []), ...attributes]))
  }
  return variables
}

/**
 * Has Terraform work out the values of the secret variables, in a module that holds nothing else. That needs no
 * provider, and also answers where no plan can be made.
 */
export function sensitiveInVariables(
  terraform: Starter,
  configuration: Configuration,
  mirrored: string,
  inputs: readonly Flag[],
): string[] {
  const variables = secretVariables(configuration)
  if (variables.size === 0) return []
  const declarations = [...variables].map(([name, attributes]) => {
    const type = attributes.has('type') ? `type = ${literal(attributes.get('type')) ?? attributes.get('type')}` : ''
    return `variable ${quote(name)} {\n${type}\ndefault = ${attributes.get('default') ?? 'null'}\n}\n`
  })
  const automatic = readdirSync(mirrored)
    .filter((name) => autoVariableFile.test(name))
    .sort((a, b) => Number(a.includes('.auto.')) - Number(b.includes('.auto.')) || (a < b ? -1 : 1))
  const flags = [...automatic.map((value) => ({ name: 'var-file', value })), ...inputs].flatMap(
    ({ name, value = '' }) => {
      if (name === 'var') return variables.has(value.replace(/\s*=.*/s, '')) ? [{ name, value }] : []
      // A pipe can be read only once.
      const isFile = statSync(resolve(mirrored, value), { throwIfNoEntry: false })?.isFile()
      return isFile ? [{ name, value: resolve(mirrored, value) }] : []
    },
  )

  // Below the root, where a version manager finds the same version.
  const cwd = mkdtempSync(join(mirrored, '.fauxzure-'))
  try {
    writeFileSync(join(cwd, 'main.tf'), declarations.join(''))
    const input = `base64encode(jsonencode([${[...variables.keys()].map((name) => `var.${name}`).join(', ')}]))\n`
    const args = ['console', ...flags.map(formatFlag)]
    const env = { ...environmentFor(terraform, args, cwd), TF_WORKSPACE: undefined }
    const { stdout } = spawnSync(terraform.program, args, { cwd, input, env, maxBuffer: 2 ** 28 })
    // Without an answer, a value is so wrong that Terraform will use none of them.
    const answer = /^"(W[\w+/=]+)"\r?$/m.exec(String(stdout))?.[1]
    return answer ? textsIn(JSON.parse(Buffer.from(answer, 'base64').toString())) : []
  } finally {
    rmSync(cwd, { recursive: true, force: true })
  }
}
