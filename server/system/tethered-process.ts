import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process'

/** Becomes the program, and leaves a watcher that ends the whole process group once standard input closes. */
const tether = 'exec 3<&0; (read _ <&3; kill -KILL 0) >/dev/null 2>&1 & exec "$@" </dev/null 3<&-'

export interface TetheredProcess {
  child: ChildProcessWithoutNullStreams
  /** Resolves with the exit code once the program has ended and its output is read. */
  ended: Promise<number>
  /** Ends the program and everything that it started, at once. */
  stop(): Promise<void>
}

/** Starts a program that cannot outlive this process, even when this one is killed without warning. */
export function startTethered(
  program: string,
  args: readonly string[],
  options: { cwd?: string; env: NodeJS.ProcessEnv },
): TetheredProcess {
  const onWindows = process.platform === 'win32'
  // On Windows, Node puts its children in a job that ends with it.
  const child = onWindows
    ? spawn(program, args, options)
    : spawn('/bin/sh', ['-c', tether, 'sh', program, ...args], { ...options, detached: true })
  const ended = new Promise<number>((resolve, reject) => {
    child.once('error', reject).once('close', (code) => resolve(code ?? 1))
  })
  async function stop(): Promise<void> {
    if (onWindows) child.kill()
    child.stdin.destroy()
    await ended.catch(() => undefined)
  }
  return { child, ended, stop }
}
