import { appendFileSync } from 'node:fs'

const levels = ['trace', 'debug', 'info', 'warn', 'error', 'off']

function levelOf(line: string): number {
  return levels.indexOf(/"@level":"(\w+)"|\[(\w+)\]/.exec(line)?.slice(1).join('').toLowerCase() ?? 'debug')
}

/** Adds the lines of hosted providers to Terraform's log, if the user has asked for one. */
export function providerLogWriter(env: NodeJS.ProcessEnv): ((line: string) => void) | undefined {
  const { TF_LOG_PROVIDER, TF_LOG, TF_LOG_PATH: path } = env
  const asked = (TF_LOG_PROVIDER || TF_LOG)?.toLowerCase()
  if (!asked) return undefined
  return (line): void => {
    if (levelOf(line) >= levels.indexOf(asked)) appendFileSync(path || process.stderr.fd, `${line}\n`)
  }
}
