import fs from 'node:fs'
import { dirname, join } from 'node:path'
import * as fc from 'fast-check'
import t from 'tap'
import { Mirror } from '../../server/wrapper/mirror.ts'
import { contentsOf, project, runScript } from '../support/command.ts'

t.test('the mirror hides state, and no configuration that is named after it', async (t) => {
  const shown = ['storage.tfstate.auto.tfvars', 'storage.tfstate.tf', 'storage.tfstate.tf.json']
  const hidden = ['prod.tfstate', 'terraform.tfstate.backup', 'terraform.tfstate.json', 'terraform.tfstate.d/a']
  const folder = project(t, Object.fromEntries([...shown, ...hidden].map((name) => [name, ''])))
  const mirror = new Mirror(join(folder, '../mirror'))
  mirror.sync({ folders: [folder], additions: new Map() })
  t.strictSame(fs.readdirSync(mirror.pathOf(folder)), shown)
})

t.test('a path that only Terraform can work out cannot leave the mirror, until the flag allows it', async (t) => {
  const folder = project(t, {
    'infra/main.tf': `variable "paths" { type = set(string) }
      module "m" {
        source = "../module"
        paths  = var.paths
      }
      output "written" { value = { for given, file in module.m.files : given => file.filename } }`,
    'module/main.tf': `variable "paths" {}
      resource "local_file" "f" {
        for_each = var.paths
        filename = pathexpand(each.key) # a comment
        content  = "emulated"
      }
      output "files" {
        value = { for given, file in local_file.f : given => { filename = file.filename } }
      }`,
    'infra/own': 'real',
    'beside/kubeconfig': 'real',
  })
  const temporary = join(folder, '../temporary')
  const absolute = '/fauxzure-test/absent'
  const run = (script, paths, flags = []) =>
    runScript(folder, `cd infra; ${script}`, {
      flags,
      env: { TF_VAR_paths: JSON.stringify(paths) },
      tools: { providers: ['local'] },
    })
  const apply = 'terraform apply -auto-approve >&2; terraform output -json written'
  const before = contentsOf(folder)
  const { stdout, stderr } = await run(apply, ['own', '../module/new', '../beside/kubeconfig', temporary])
  t.strictSame(contentsOf(folder), before, 'the folder is as it was', { stderr })
  t.strictSame(JSON.parse(stdout), {
    own: 'own',
    '../module/new': '../module/new',
    '../beside/kubeconfig': '../beside/kubeconfig',
    [temporary]: temporary,
  })
  t.match((await run('terraform plan -no-color', [absolute])).stdout, `= ".fauxzure/files${absolute}"`)
  await run(apply, ['../beside/kubeconfig'], ['--allow-provider', 'local'])
  t.equal(fs.readFileSync(join(folder, 'beside/kubeconfig'), 'utf8'), 'emulated')
})

t.test('after any edits, the mirror shows the folder as it is and has not changed it', async (t) => {
  const path = fc.array(fc.constantFrom('a', 'b'), { minLength: 1, maxLength: 3 }).map((names) => names.join('/'))
  const step = fc.record({
    path,
    action: fc.constantFrom('file', 'link', 'remove'),
    own: path,
    opened: fc.option(path),
  })
  const filesIn = (folder) =>
    fs.readdirSync(folder).flatMap((name) => {
      const entry = join(folder, name)
      return fs.statSync(entry).isDirectory()
        ? filesIn(entry).map((line) => `${name}/${line}`)
        : `${name}=${fs.readFileSync(entry)}`
    })
  const base = project(t, { 'target/a': 'linked' })
  let count = 0
  const property = fc.property(fc.array(step, { maxLength: 6 }), (steps) => {
    const folder = join(base, `case${count++}`)
    const mirror = new Mirror(join(base, 'mirror'))
    fs.mkdirSync(folder)
    for (const [index, { path, action, own, opened }] of steps.entries()) {
      const names = path.split('/')
      for (const depth of names.keys()) {
        const above = join(folder, ...names.slice(0, depth + 1))
        if (depth === names.length - 1 || !fs.lstatSync(above, { throwIfNoEntry: false })?.isDirectory())
          fs.rmSync(above, { recursive: true, force: true })
        if (depth < names.length - 1) fs.mkdirSync(above, { recursive: true })
      }
      if (action === 'file') fs.writeFileSync(join(folder, path), 'x'.repeat(index + 1))
      if (action === 'link') fs.symlinkSync(join(base, 'target'), join(folder, path))
      const before = [contentsOf(folder), contentsOf(join(base, 'target'))]
      mirror.sync({ folders: [folder, join(folder, own)], additions: new Map() })
      if (opened) mirror.openTree(mirror.pathOf(join(folder, opened)))
      const after = [contentsOf(folder), contentsOf(join(base, 'target'))]
      if (
        JSON.stringify(before) !== JSON.stringify(after) ||
        String(filesIn(folder)) !== String(filesIn(mirror.pathOf(folder)))
      )
        return false
    }
    fs.rmSync(folder, { recursive: true })
    return true
  })
  await t.resolves(fc.assert(property, { seed: 1, numRuns: 60 }))
})

t.test(
  'whatever links a path leads through, a write or a delete after claiming it changes no file of the user',
  async (t) => {
    const folder = project(t, {
      'infra/file': 'real',
      'app/file': 'real',
      'app/.git/file': 'real',
      '../far/file': 'real',
    })
    const links = {
      'infra/up': '..',
      'infra/near': '../app',
      'infra/far': join(folder, '../far'),
      'infra/link': '../app/file',
      'infra/dangling': '../app/absent',
      'app/link': '../infra/link',
      'app/near': '../infra/far',
    }
    for (const [path, target] of Object.entries(links)) fs.symlinkSync(target, join(folder, path))
    const theirs = () => [contentsOf(folder), contentsOf(join(folder, '../far'))]
    const before = theirs()
    const folders = fc.array(fc.constantFrom('up', 'near', 'far', 'app', 'infra', '.git', 'new', '..'), {
      maxLength: 3,
    })
    const write = fc.tuple(folders, fc.constantFrom('file', 'link', 'dangling', 'absent'), fc.boolean())
    let count = 0
    const property = fc.property(fc.array(write, { maxLength: 5 }), (writes) => {
      const mirror = new Mirror(join(folder, `../mirror${count++}`))
      for (const [names, file, isDelete] of writes) {
        const contents = { folders: [join(folder, 'infra')], additions: new Map() }
        mirror.sync(contents)
        const asked = [mirror.pathOf(join(folder, 'infra')), ...names, file].join('/')
        const { path, isPrivate } = mirror.claim(asked)
        if (!isPrivate) return false
        fs.mkdirSync(dirname(path), { recursive: true })
        if (!fs.existsSync(asked.replace(/[^/]*$/, ''))) continue
        if (isDelete) fs.rmSync(asked, { force: true })
        else fs.writeFileSync(asked, 'emulated')
        mirror.sync(contents)
        if (!isDelete && fs.readFileSync(asked, 'utf8') !== 'emulated') return false
      }
      return JSON.stringify(theirs()) === JSON.stringify(before)
    })
    await t.resolves(fc.assert(property, { seed: 1, numRuns: 80 }))
  },
)
