import { spawn } from 'node:child_process'
import { mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs'
import type { Socket } from 'node:net'
import { hostname, tmpdir } from 'node:os'
import { join } from 'node:path'

const prefix = 'fauxzure-'
const ownerFile = 'fauxzure-owner.json'
/** Providers put their sockets in the folder, and a socket's path may have only about 100 bytes. */
const maxParentLength = 60
/** Its input closes when this process is killed. The second try is for what Terraform wrote as it went down. */
const janitorScript = 'read _; rm -rf -- "$1"; sleep 1; rm -rf -- "$1"'

export interface TemporaryFolder {
  path: string
  remove(): void
}

function removeTree(path: string): void {
  rmSync(path, { recursive: true, force: true, maxRetries: 5 })
}

function isAbandoned(folder: string): boolean {
  try {
    const { host, pid } = JSON.parse(readFileSync(join(folder, ownerFile), 'utf8')) as { host: string; pid: number }
    // Containers may share the temporary folder, and do not see each other's processes.
    return host === hostname() && !process.kill(pid, 0)
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'ESRCH'
  }
}

/** A private folder that does not outlast this process. One whose janitor was killed too goes at the next call. */
export function temporaryFolder(): TemporaryFolder {
  const parent = tmpdir().length > maxParentLength && process.platform !== 'win32' ? '/tmp' : tmpdir()
  const path = realpathSync(mkdtempSync(join(parent, prefix)))
  writeFileSync(join(path, ownerFile), JSON.stringify({ host: hostname(), pid: process.pid }))
  const others = readdirSync(parent).filter((name) => name.startsWith(prefix))
  for (const folder of others.map((name) => join(parent, name)).filter(isAbandoned)) removeTree(folder)

  const janitor =
    process.platform === 'win32'
      ? undefined
      : spawn('/bin/sh', ['-c', janitorScript, 'sh', path], { stdio: ['pipe', 'ignore', 'ignore'], detached: true })
  janitor?.unref()
  ;(janitor?.stdin as Socket | undefined)?.unref()
  function remove(): void {
    removeTree(path)
    janitor?.kill('SIGKILL')
  }
  return { path, remove }
}
