// The entry point behind the stand-ins for terraform, tofu and az. It runs before every Terraform command, so it
// loads no part of the emulator.
import { UserError } from '../common/user-error.ts'
import { exitOnFailure } from '../system/messages.ts'
import { prepareLaunch } from './prepare.ts'
import { nodeOptionsVariable, outerSettings, settingsVariable } from './settings.ts'
import { supervise } from './supervise.ts'

async function main(): Promise<number> {
  const [name = 'terraform', ...args] = process.argv.slice(2)
  const settings = outerSettings()
  if (!settings) throw new UserError(`${settingsVariable} is gone from the environment, so ${name} cannot run safely.`)
  if (process.env[nodeOptionsVariable]) process.env.NODE_OPTIONS = process.env[nodeOptionsVariable]
  return supervise(prepareLaunch(name, args, settings), settings)
}

// To a script, 2 from "terraform plan -detailed-exitcode" would mean success with changes.
main().then(
  (code) => process.exit(code),
  (error: unknown) => exitOnFailure(error, 1),
)
