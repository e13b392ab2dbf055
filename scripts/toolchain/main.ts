// npm run toolchain                       gets everything that the tests use
// npm run -s toolchain -- --env [VERSION] prints the exports that put Terraform and one azurerm version to use
import { Command } from 'commander'
import { quote } from 'shlex'
import { exitOnFailure } from '../../server/system/messages.ts'
import { azurermVersions, otherProviders, toolchain } from './toolchain.ts'

async function main(azurerm: string | undefined, options: { env?: true; tofu?: true }): Promise<void> {
  const providers = Object.keys(otherProviders)
  if (options.env) {
    const { env } = await toolchain({ azurerm, providers, program: options.tofu && 'tofu' })
    for (const [name, value] of Object.entries(env)) console.log(`export ${name}=${quote(value)}`)
    return
  }
  await toolchain({ program: 'tofu', providers })
  for (const version of azurerm ? [azurerm] : azurermVersions) await toolchain({ azurerm: version })
}

await new Command('toolchain')
  .argument('[azurerm-version]')
  .option('--env', 'print shell exports')
  .option('--tofu', 'with --env: OpenTofu instead of Terraform')
  .action(main)
  .parseAsync()
  .catch(exitOnFailure)
