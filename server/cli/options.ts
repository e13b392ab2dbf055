import { type Command, InvalidArgumentError } from 'commander'
import { startOfDay } from '../arm/calendar.ts'

export function wholeNumber(min: number, max: number): (text: string) => number {
  return (text): number => {
    if (/^\d+$/.test(text) && Number(text) >= min && Number(text) <= max) return Number(text)
    throw new InvalidArgumentError(`Give a whole number from ${min} to ${max}.`)
  }
}

function day(text: string): string {
  startOfDay(text)
  return text
}

/** Adds an option that may be given many times. Its value is a list, empty by default. */
export function repeatable(command: Command, flags: string, description: string): Command {
  const option = command.createOption(flags, description)
  // Commander would read "--no-scenario NAME" as the opposite of "--scenario" and give both one value.
  option.negate = false
  option.argParser((value: string, earlier: string[]) => [...earlier, value])
  return command.addOption(option).setOptionValueWithSource(option.attributeName(), [], 'default')
}

export function addEmulatorFlags(command: Command, given = '<FILE>'): Command {
  repeatable(command, '--scenario <NAME[:key=value,...]|FILE>', 'turn on a scenario, or those of a YAML or JSON file')
  repeatable(command, '--no-scenario <NAME>', 'turn off a scenario that is on by default')
  repeatable(command, '--no-rule <NAME>', 'turn off a refusal')
  repeatable(command, `--given ${given}`, 'first create what the configuration expects to exist')
  repeatable(command, '--allow-host <HOST>', 'let the proxy pass calls to this real host')
  repeatable(command, '--backend <HOST=URL>', 'answer for a backend host from this URL')
  command.option('--date <YYYY-MM-DD>', 'show Azure as it was on this day, before later retirements', day)
  return command.option('--seed <N>', 'the seed of GUIDs, ETags, access keys and chances', wholeNumber(0, 2 ** 32 - 1))
}

export function addGuardFlags(command: Command): Command {
  repeatable(command, '--allow-provider <NAME>', 'let Terraform run a provider that is not emulated')
  return command
    .option('--allow-provisioners', 'let Terraform run provisioners')
    .option('--real-waits', 'run the providers untouched, with all of their waits')
}
