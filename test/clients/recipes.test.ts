import fs from 'node:fs'
import { join } from 'node:path'
import { load } from 'js-yaml'
import t from 'tap'
import { packagePath } from '../../server/package-files.ts'
import { cliPath, fauxzure, project, userEnvironment } from '../support/command.ts'
import { program, run } from './support.ts'

const page = fs.readFileSync(packagePath('docs/ci.md'), 'utf8')
const recipe = (heading, language) => new RegExp(`## ${heading}\n.*?\`\`\`${language}\n(.*?)\`\`\``, 's').exec(page)[1]

t.test('the GitHub Actions recipe passes actionlint', async (t) => {
  const cwd = project(t, { 'check.yml': recipe('GitHub Actions', 'yaml') })
  t.equal(await run(program('actionlint'), ['check.yml'], { cwd }), '')
})

t.test('every pipeline recipe is YAML, and gives check only flags that it has', async (t) => {
  const { stdout: help } = await fauxzure(['check', '--help'])
  for (const heading of ['GitHub Actions', 'GitLab CI', 'Azure Pipelines']) {
    const [command] = /fauxzure check [^"]*/.exec(JSON.stringify(load(recipe(heading, 'yaml'))))
    for (const flag of command.match(/--[\w-]+/g)) t.match(help, `${flag} `, `${heading}: ${flag}`)
  }
})

t.test('the terraform test recipe passes', async (t) => {
  const stack = fs.readFileSync(packagePath('test/stacks/stack/main.tf'))
  const cwd = project(t, { 'main.tf': stack, 'tests/network.tftest.hcl': recipe('terraform test', 'hcl') })
  const script = recipe('terraform test', 'sh').replaceAll('npx fauxzure', `"${process.execPath}" "${cliPath}"`)
  t.match(await run('sh', ['-ec', script], { cwd, env: await userEnvironment(cwd) }), '1 passed, 0 failed')
})

t.test(
  'Compose publishes on loopback alone, and Terraform shares its network and cannot write the project',
  async (t) => {
    const args = ['--file', packagePath('docker-compose.yml'), '--profile', 'terraform', 'config', '--format', 'json']
    const { services } = JSON.parse(await run(program('docker-compose'), args))
    t.match(services.fauxzure.ports, { length: 1, 0: { host_ip: '127.0.0.1', target: 4580 } })
    t.equal(services.terraform.network_mode, 'service:fauxzure')
    t.match(
      services.terraform.volumes.filter(({ type }) => type === 'bind'),
      { length: 1, 0: { read_only: true } },
    )
    const stages = fs.readFileSync(join(services.fauxzure.build.context, 'Dockerfile'), 'utf8').split(/^FROM .* AS /m)
    for (const { build } of Object.values(services))
      t.match(
        stages.find((stage) => stage.startsWith(build.target)),
        /^USER node$/m,
      )
  },
)
