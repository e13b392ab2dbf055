import { type Command, Option } from 'commander'
import type { Flag } from '../terraform/arguments.ts'
import { addEmulatorFlags, addGuardFlags, repeatable, wholeNumber } from './options.ts'

export function addCheckFlags(command: Command): Command {
  const inputs: Flag[] = []
  command
    .option('--var <NAME=VALUE>', 'set a variable; also spelled -var', (value) => inputs.push({ name: 'var', value }))
    .option('--var-file <FILE>', 'set variables from a file; also spelled -var-file', (value) =>
      inputs.push({ name: 'var-file', value }),
    )
    .option('--from <DIR_OR_GIT_REF>', 'apply that version first, and list what really changes')
    .option('--exec <COMMAND>', 'run this shell command after the apply, as a smoke test')
    .option('--sweep', 'repeat under each scenario that can affect the types in use')
    .option('--no-destroy', 'leave out the destroy')
    .option('--tofu', 'use OpenTofu, also when Terraform is installed')
    .option('--jobs <N>', 'how many rows of a sweep run at once (default: the number of cores)', wholeNumber(1, 64))
    .option('--timeout <SECONDS>', 'the limit for each life cycle', wholeNumber(1, 86_400))
    .addOption(
      new Option('--format <FORMAT>', 'for standard output')
        .choices(['terminal', 'json', 'junit', 'markdown'])
        .default('terminal'),
    )
    .addOption(new Option('--json', 'the same as --format json').implies({ format: 'json' }))
    .setOptionValue('inputs', inputs)
  repeatable(command, '--report <FILE>', 'also write a report to a .json, .xml (JUnit) or .md file')
  return addGuardFlags(addEmulatorFlags(command, '<DIR_OR_FILE>'))
}

/** Lets `check` take `-var` and `-var-file` with one dash, as Terraform does. */
export function withTerraformSpelling(argv: string[]): string[] {
  return argv[2] === 'check' ? argv.map((word) => word.replace(/^-var(-file)?(=|$)/, '-$&')) : argv
}
