// npm run demo: applies an example with real Terraform, turns a scenario on, and shows the real failure.
import { spawnSync } from 'node:child_process'
import { cpSync, mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import picocolors from 'picocolors'
import { UserError } from '../server/common/user-error.ts'
import { packagePath } from '../server/package-files.ts'
import { exitOnFailure } from '../server/system/messages.ts'
import { toolchain } from './toolchain/toolchain.ts'

const scenario = '--scenario static-site-provider-lock'
const apply = 'terraform apply -auto-approve -compact-warnings'
const steps = [
  { story: 'Terraform creates a static site in the emulated Azure.', command: `run -- ${apply}`, exitCode: 0 },
  {
    story: 'Now someone has published content to it, and the next release changes a tag. Azure refuses.',
    command: `run ${scenario} -- ${apply} -var release=2`,
    exitCode: 1,
  },
  { story: 'One command finds the same beforehand, with its cause.', command: `check ${scenario}`, exitCode: 1 },
]

async function demo(): Promise<void> {
  const tools = await toolchain()
  const folder = mkdtempSync(join(tmpdir(), 'fauxzure-demo-'))
  const env = {
    ...process.env,
    ...tools.env,
    FAUXZURE_URL: '',
    ...(!process.stdout.isTTY && { TF_CLI_ARGS: '-no-color' }),
  }
  try {
    cpSync(packagePath('examples/static-site/main.tf'), join(folder, 'main.tf'))
    for (const { story, command, exitCode } of steps) {
      console.log(`\n${picocolors.bold(story)}\n$ fauxzure ${command}\n`)
      const args = [packagePath('dist/cli.cjs'), ...command.split(' ')]
      const { status } = spawnSync(process.execPath, args, { cwd: folder, env, stdio: 'inherit' })
      if (status !== exitCode) throw new UserError(`The demo expected exit code ${exitCode} here, and got ${status}.`)
    }
  } finally {
    rmSync(folder, { recursive: true, force: true })
  }
}

await demo().catch(exitOnFailure)
