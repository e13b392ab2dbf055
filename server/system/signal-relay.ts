import { type ChildProcess, spawn } from 'node:child_process'

const onWindows = process.platform === 'win32'
const relayed: NodeJS.Signals[] = onWindows ? ['SIGINT', 'SIGBREAK'] : ['SIGINT', 'SIGQUIT', 'SIGTERM', 'SIGHUP']
/** Long enough for the witness to end on a busy machine, and too short for a person to notice. */
const patienceMs = 250
/** Ends at any of those signals. If its input closes instead, this process was killed, and the child goes with it. */
const witnessScript = 'trap exit INT QUIT TERM HUP; read _; kill -KILL "$1"'

export interface SignalRelay {
  child: ChildProcess
  /** Call once the child has ended. */
  stop(): void
}

/**
 * Starts a child, and sees that each signal reaches it once: Terraform takes a second interrupt as an order to quit
 * unsaved. A signal to the process group, from a terminal or a CI system, reaches the child by itself, and one to this
 * process alone does not. Node cannot tell them apart, so an idle shell in the same group stands witness.
 */
export function relaySignals(start: () => ChildProcess): SignalRelay {
  let witness: ChildProcess | undefined
  let groupSignalledAt = Number.NEGATIVE_INFINITY
  let decision: NodeJS.Timeout | undefined

  function postWitness(): void {
    witness = spawn('/bin/sh', ['-c', witnessScript, 'sh', String(child.pid)], { stdio: ['pipe', 'ignore', 'ignore'] })
    witness.once('exit', () => {
      groupSignalledAt = performance.now()
      postWitness()
    })
  }

  function onSignal(signal: NodeJS.Signals): void {
    // A Windows console always signals every process that is attached to it.
    if (onWindows || decision) return
    const since = performance.now() - patienceMs
    decision = setTimeout(() => {
      decision = undefined
      if (groupSignalledAt < since) child.kill(signal)
    }, patienceMs)
  }

  for (const signal of relayed) process.on(signal, onSignal)
  // Only now, since a signal in between would end this process and leave the child running.
  const child = start()
  if (!onWindows && child.pid) postWitness()
  function stop(): void {
    clearTimeout(decision)
    witness?.removeAllListeners('exit').kill('SIGKILL')
    for (const signal of relayed) process.off(signal, onSignal)
  }
  return { child, stop }
}
