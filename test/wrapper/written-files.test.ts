// biome-ignore-all lint/suspicious/noTemplateCurlyInString: HCL has interpolations of its own
import fs from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { unzipSync } from 'fflate'
import t from 'tap'
import { check, contentsOf, project, runScript } from '../support/command.ts'

const tools = { providers: ['local', 'archive'] }
const file = (name, path, type = 'local_file') =>
  `resource "${type}" "${name}" {\n filename = ${path}\n content = "\ufeffemulated \${join("", range(200))}"\n}\n`

t.jobs = 2

t.test("no path leads to a user's file: literal or computed, through a link, .git or node_modules", async (t) => {
  const folder = project(t, {
    'app/.env': 'real',
    'common/config': 'real',
    'common/app.zip': 'real',
    'module/out': 'real',
    'infra/.git/config': 'real',
    'infra/node_modules/a/index.js': 'real',
  })
  const computed = [
    'linked/config',
    'linked/new',
    'linked/../app/.env',
    '.git/config',
    'node_modules/a/index.js',
    'dangling',
  ]
  const main = [
    file('literal', '"${path.module}/app.env"'),
    file('secret', '"app.env.2"', 'local_sensitive_file'),
    ...computed.map((path, at) => file(`computed${at}`, `"\${path.module}/\${lower("${path}")}"`)),
    file('absolute', `trimspace("${folder}/module/new")`),
    `data "archive_file" "a" {\n type = "zip"\n source_file = "main.tf"\n output_path = lower("linked/app.zip")\n}\n`,
    `resource "archive_file" "b" {\n type = "zip"\n source_file = "main.tf"\n output_path = "linked/b.zip"\n}\n`,
    `module "linked" { source = "${folder}/module" }`,
  ]
  fs.writeFileSync(join(folder, 'infra/main.tf'), main.join(''))
  fs.writeFileSync(join(folder, 'module/main.tf'), file('own', 'join("/", [path.module, "out"])'))
  const links = { 'app.env': '../app/.env', 'app.env.2': 'app.env', linked: '../common', dangling: '../app/absent' }
  for (const [name, target] of Object.entries(links)) fs.symlinkSync(target, join(folder, 'infra', name))

  const before = contentsOf(folder)
  t.match(await check(folder, ['infra'], tools), { code: 0, findings: { length: 0 } })
  t.strictSame(contentsOf(folder), before, 'after check')
  const script =
    'cd infra; terraform apply -auto-approve; terraform plan -detailed-exitcode; terraform destroy -auto-approve'
  const { code, text } = await runScript(folder, script, { tools })
  t.equal(code, 0, 'the plan settles under run', { text })
  t.strictSame(contentsOf(folder), before, 'after run')
})

t.test('what is written is found again by its own path, and is archived with the files beside it', async (t) => {
  const folder = project(t, {
    'src/lib/index.js': 'code',
    'src/config.json': 'real',
    'infra/main.tf': `resource "local_file" "config" {
        filename = "\${path.module}/../src/\${lower("config.json")}"
        content  = "emulated"
      }
      data "archive_file" "app" {
        type                        = "zip"
        source_dir                  = "../src"
        output_path                 = "../build/app.zip"
        exclude_symlink_directories = true
        depends_on                  = [local_file.config]
      }
      data "local_file" "zip" {
        filename   = "../build/app.zip"
        depends_on = [data.archive_file.app, local_file.config]
      }
      output "zip" { value = data.local_file.zip.content_base64 }`,
  })
  const before = contentsOf(folder)
  const { stdout, stderr } = await runScript(
    folder,
    'cd infra; terraform apply -auto-approve >&2; terraform output -raw zip',
    {
      tools,
    },
  )
  t.match(stderr, 'Apply complete')
  const files = Object.entries(unzipSync(Buffer.from(stdout, 'base64'))).map(
    ([name, bytes]) => `${name} ${Buffer.from(bytes)}`,
  )
  t.strictSame(files, ['config.json emulated', 'lib/index.js code'])
  t.strictSame(contentsOf(folder), before)
})

t.test('the cost follows what is written, not what lies beside it', async (t) => {
  const others = Object.fromEntries(Array.from({ length: 300 }, (_, at) => [`services/other/${at}/file`, 'real']))
  const main = `variable "n" { default = "api" }\n${file('env', '"${path.module}/../services/${var.n}/.env"')}`
  const folder = project(t, { ...others, 'services/api/.env': 'real', 'infra/main.tf': main })
  t.hasStrict(await runScript(folder, 'cd infra; terraform apply -auto-approve', { tools }), { code: 0 })
  const entriesBelow = (path) =>
    fs
      .readdirSync(path, { withFileTypes: true })
      .flatMap((entry) => (entry.isDirectory() ? entriesBelow(join(path, entry.name)) : join(path, entry.name)))
  const mirrored = entriesBelow(join(folder, '../cache/mirrors')).filter((path) => path.includes('/project/services/'))
  t.strictSame(
    mirrored.map((path) => path.replace(/.*services\//, '')),
    ['api/.env', 'other'],
  )
})

t.test('in the temporary folder a new file is written, and written again, but none is replaced', async (t) => {
  const temporary = fs.mkdtempSync(join(tmpdir(), 'fz-'))
  t.teardown(() => fs.rmSync(temporary, { recursive: true }))
  fs.writeFileSync(join(temporary, 'theirs'), 'real')
  const main = `variable "text" {}
    resource "local_file" "f" {
      for_each = toset(["theirs", "new"])
      filename = "${temporary}/\${each.key}"
      content  = var.text
    }`
  const script = 'for text in first second; do terraform apply -auto-approve -var text=$text; done'
  const { code } = await runScript(
    project(t, { 'main.tf': main }),
    `${script}; terraform plan -detailed-exitcode -var text=second`,
    { tools },
  )
  t.strictSame(
    [code, ...['theirs', 'new'].map((name) => fs.readFileSync(join(temporary, name), 'utf8'))],
    [0, 'real', 'second'],
  )
})
