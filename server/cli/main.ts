import { Command, CommanderError, Option } from 'commander'
import { defaultPort } from '../control/client.ts'
import { packagePath } from '../package-files.ts'
import { readJson } from '../system/files.ts'
import { couldNotRun, exitOnFailure } from '../system/messages.ts'
import { addCheckFlags, withTerraformSpelling } from './check-options.ts'
import { addEmulatorFlags, addGuardFlags, wholeNumber } from './options.ts'

// Each command loads its code when it runs, so that none pays for another's libraries.
const manifest = readJson<{ version: string; description: string }>(packagePath('package.json'))
const program = new Command('fauxzure')
  .description(manifest?.description ?? '')
  .version(manifest?.version ?? '')
  .enablePositionalOptions()
  .exitOverride()
  .configureOutput({
    outputError: (text, write) => write(`fauxzure: ${text.replace(/^error: |\n(?=.)/g, ' ').trimStart()}`),
  })

const stateFlag = [
  '--state <DIR>',
  'where the emulated cloud and the private Terraform states are kept (default: .fauxzure)',
] as const
const urlFlag = ['--url <URL>', `the running server (default: FAUXZURE_URL, or port ${defaultPort} here)`] as const

addCheckFlags(program.command('check'))
  .description('take a configuration through its whole life, and say what Azure will do to it')
  .argument('[dir]', 'the Terraform folder', '.')
  .action(async (folder, flags) => (await import('./commands/check.ts')).check(folder, flags))

addGuardFlags(addEmulatorFlags(program.command('run').option(...stateFlag)))
  .description('run a command with Azure replaced by the emulator')
  .argument('<command...>')
  .passThroughOptions()
  .action(async (command, flags) => (await import('./commands/run.ts')).run(command, flags))

addEmulatorFlags(program.command('serve').option(...stateFlag))
  .description('run the emulator until it is stopped')
  .addOption(new Option('--ephemeral', 'keep nothing on disk').conflicts('state'))
  .option('--port <N>', 'the port; 0 picks a free one', wholeNumber(0, 65_535), defaultPort)
  .option('--host <HOST>', 'the address to listen on', '127.0.0.1')
  .action(async (flags) => (await import('./commands/serve.ts')).serve(flags))

addGuardFlags(program.command('env').option(...urlFlag))
  .description('print the environment of "run", with the same guards, for a running server')
  .option(...stateFlag)
  .addOption(new Option('--format <FORMAT>').choices(['sh', 'powershell', 'dotenv', 'json']).default('sh'))
  .action(async (flags) => (await import('./commands/env.ts')).printEnvironment(flags))

const scenarios = (): Promise<typeof import('./commands/scenario.ts')> => import('./commands/scenario.ts')
const scenario = program.command('scenario').description('list the scenarios, or switch one on a running server')
scenario
  .command('list')
  .description('list every scenario')
  .option(...urlFlag)
  .option('--json', 'print JSON')
  .action(async (flags) => (await scenarios()).list(flags))
scenario
  .command('show <name>')
  .description("show a scenario's parameters and evidence")
  .option(...urlFlag)
  .option('--json', 'print JSON')
  .action(async (name, flags) => (await scenarios()).show(name, flags))
scenario
  .command('on <name[:key=value,...]>')
  .description('turn a scenario on')
  .option(...urlFlag)
  .action(async (setting, flags) => (await scenarios()).turnOn(setting, flags))
scenario
  .command('off <name>')
  .description('turn a scenario off')
  .option(...urlFlag)
  .action(async (name, flags) => (await scenarios()).turnOff(name, flags))

const snapshots = (): Promise<typeof import('./commands/snapshot.ts')> => import('./commands/snapshot.ts')
const snapshot = program.command('snapshot').description('save the emulated cloud as JSON, or load it')
const snapshotCommand = (usage: string, description: string): Command =>
  snapshot
    .command(usage)
    .description(description)
    .option(...urlFlag)
    .addOption(
      new Option('--state <DIR>', 'a state folder that no server is using, such as .fauxzure').conflicts('url'),
    )
snapshotCommand('export [file]', 'write the cloud, with its secrets, to a file or to standard output').action(
  async (file, flags) => (await snapshots()).exportTo(file, flags),
)
snapshotCommand('import <file|fixture>', 'replace the cloud with a snapshot').action(async (source, flags) =>
  (await snapshots()).importFrom(source, 'PUT', flags),
)
snapshotCommand('add <file|fixture>', 'add a snapshot to what exists').action(async (source, flags) =>
  (await snapshots()).importFrom(source, 'POST', flags),
)
snapshot
  .command('list')
  .description('list the ready fixtures')
  .action(async () => (await snapshots()).listFixtures())

program
  .command('trust')
  .description("add the local CA to this user's trust store, which Terraform needs on macOS and Windows")
  .option('--remove', 'take it out again')
  .action(async (flags) => (await import('./commands/trust.ts')).trust(flags))

// Node would exit with 1, which is a verdict on the user's configuration.
process.on('uncaughtException', (error) => exitOnFailure(error))
// A reader such as `head` may leave early.
process.stdout.on('error', (error: NodeJS.ErrnoException) => error.code === 'EPIPE' || exitOnFailure(error))

program.parseAsync(withTerraformSpelling(process.argv)).catch((error: unknown) => {
  if (error instanceof CommanderError) process.exit(error.exitCode === 0 ? 0 : couldNotRun)
  exitOnFailure(error)
})
