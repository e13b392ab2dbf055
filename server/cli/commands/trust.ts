import { spawnSync } from 'node:child_process'
import { X509Certificate } from 'node:crypto'
import { readFileSync } from 'node:fs'
import { homedir } from 'node:os'
import { join } from 'node:path'
import { UserError } from '../../common/user-error.ts'
import { localCaFile } from '../../edge/certificates.ts'
import { notify } from '../../system/messages.ts'

/** The command that changes the user's own trust store, never the machine's. None where there is no such store. */
export function trustCommand(platform: NodeJS.Platform, caFile: string, remove: boolean): string[] | undefined {
  const thumbprint = new X509Certificate(readFileSync(caFile)).fingerprint.replaceAll(':', '')
  if (platform === 'win32')
    return ['certutil', '-user', ...(remove ? ['-delstore', 'Root', thumbprint] : ['-addstore', 'Root', caFile])]
  if (platform !== 'darwin') return undefined
  const keychain = join(homedir(), 'Library', 'Keychains', 'login.keychain-db')
  if (remove) return ['security', 'delete-certificate', '-t', '-Z', thumbprint, keychain]
  return ['security', 'add-trusted-cert', '-r', 'trustRoot', '-p', 'ssl', '-k', keychain, caFile]
}

export async function trust({ remove = false }: { remove?: boolean }): Promise<void> {
  const caFile = await localCaFile()
  const [program, ...args] = trustCommand(process.platform, caFile, remove) ?? []
  if (!program) {
    notify(`Nothing to do on this system: "run", "env" and "check" hand the CA to each process. It is in ${caFile}.`)
    return
  }
  const { status, error } = spawnSync(program, args, { stdio: 'inherit' })
  if (status !== 0) throw new UserError(`"${program} ${args.join(' ')}" failed${error ? `: ${error.message}` : ''}.`)
  notify(
    remove ? 'The local CA is no longer trusted.' : 'The local CA is trusted. "fauxzure trust --remove" undoes that.',
  )
}
