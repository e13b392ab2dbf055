// A private state needs no encryption, and OpenTofu's key providers would run commands or ask real vaults for keys.
import { spawnSync } from 'node:child_process'
import { readdirSync } from 'node:fs'
import { dirname, join, resolve } from 'node:path'
import { UserError } from '../common/user-error.ts'
import { isFolder, readText, writeText } from '../system/files.ts'
import type { Module } from '../terraform/configuration.ts'
import { environmentFor, type Starter } from '../terraform/hand-over.ts'
import { type Block, blocksOf } from '../terraform/hcl/native.ts'
import type { Addition } from './mirror.ts'
import { stateFileName, workspaceFolder } from './states.ts'

function encryptionBlocks(root: Module): Block[] {
  return blocksOf(root, 'terraform').flatMap((block) => blocksOf(block, 'encryption'))
}

function emptied(text: string, { inside: [start, end] }: Block): string {
  return text.slice(0, start) + text.slice(start, end).replace(/[^\r\n]/g, ' ') + text.slice(end)
}

/** The root's files that have an `encryption` block, with that block emptied and every line in its place. */
export function withoutEncryption(root: Module): [string, Addition][] {
  const texts = new Map<string, string>()
  for (const block of encryptionBlocks(root)) {
    const path = resolve(block.file)
    texts.set(path, emptied(texts.get(path) ?? readText(path) ?? '', block))
  }
  return [...texts].map(([path, text]) => [path, { text }])
}

/** The private states below a state folder that are encrypted, as those of version 0.1.0 can be, by workspace. */
export function encryptedStates(stateFolder: string): Map<string, string> {
  const parent = dirname(workspaceFolder(stateFolder, 'any'))
  const workspaces = ['default', ...(isFolder(parent) ? readdirSync(parent) : [])]
  const files = workspaces.map((name) => [name, join(workspaceFolder(stateFolder, name), stateFileName)] as const)
  return new Map(files.filter(([, path]) => /^\{[^\n]*"encrypted_data":/.test(readText(path) ?? '')))
}

/** Rewrites such states in plain form. `cwd` must be a mirror that still has the `encryption` block. */
export function decryptStates(
  states: Map<string, string>,
  tofu: Starter,
  cwd: string,
  variableFlags: readonly string[],
): void {
  const args = ['state', 'pull', ...variableFlags]
  for (const [workspace, path] of states) {
    const env = { ...environmentFor(tofu, args, cwd), TF_WORKSPACE: workspace }
    const { status, stdout, stderr } = spawnSync(tofu.program, args, { cwd, env, maxBuffer: 2 ** 30 })
    if (status !== 0 || stdout.length === 0)
      throw new UserError(`The private state ${path} is encrypted, and OpenTofu cannot open it:\n${stderr}`)
    writeText(path, String(stdout))
  }
}
