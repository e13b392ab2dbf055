// biome-ignore-all lint/suspicious/noTemplateCurlyInString: HCL has interpolations of its own
import * as fc from 'fast-check'
import t from 'tap'
import { UserError } from '../../server/common/user-error.ts'
import { formatInvocation, parseInvocation } from '../../server/terraform/arguments.ts'
import { parseHclJson } from '../../server/terraform/hcl/json.ts'
import { literal, objectEntries, parseHcl, quote } from '../../server/terraform/hcl/native.ts'

const seeded = { seed: 1, numRuns: 500 }
const outline = ({ blocks }) => blocks.map((block) => [block.type, ...block.labels, ...outline(block)])
const syntax = fc
  .array(fc.constantFrom(...'{}[]()"\\$%#=\n ,a', '${', '<<E\n', 'E\n', '/*', '*/', 'é'))
  .map((parts) => parts.join(''))

t.test('text that only looks like a block is not one, and none hides behind it', async (t) => {
  const text = `# provisioner "a" {
/* resource "b" "b" { */
resource aws_x "one" {
  a = "} \${join("}", ["\\"", "{"])} $\${ %%{"
  b = <<-EOT
    provisioner "c" { \${ trim(<<IN
EOT
IN
    , "}") }
    EOT
  c = [for x in y : { k = x } # }
  ]
  d = a < b ? 1 : 2 // {
  provisioner /* x */ "local-exec" { command = "x" }
}`
  for (const variant of [text, text.replaceAll('\n', '\r\n')]) {
    const body = parseHcl(variant, 'main.tf')
    t.strictSame(outline(body), [['resource', 'aws_x', 'one', ['provisioner', 'local-exec']]])
    t.equal(body.blocks[0].attributes.get('d'), 'a < b ? 1 : 2')
    t.equal(body.blocks[0].blocks[0].line, 14)
  }
})

t.test('a broken file is named with its line', async (t) => {
  t.throws(() => parseHcl('a = 1\nb = "open\n', 'main.tf'), { message: 'main.tf:2: a string is never closed.' })
  t.throws(() => parseHcl('a = <<EOT \ntext\nEOT\n', 'main.tf'), /main.tf:1: nothing may follow the marker/)
  t.throws(() => parseHcl(Buffer.from('a = 1', 'utf16le').toString(), 'main.tf'), /UTF-16/)
  t.throws(() => parseHcl(`a = ${'['.repeat(100_000)}`, 'main.tf'), /nested more than 200/)
  t.throws(() => parseHclJson('{"a": ', 'main.tf.json'), /main.tf.json is not valid JSON/)
})

t.test('JSON keeps repeated names and blocks in arrays, as Terraform does', async (t) => {
  const text =
    '{"resource": {"a_b": [{"x": {"provisioner": [{"file": {}}]}}]}, "resource": {"c_d": {"y": {"v": {"k": "${f("\\"")}"}}}}}'
  const body = parseHclJson(text.replace('f("\\"")', 'f(\\"z\\")'), 'main.tf.json')
  t.strictSame(outline(body), [
    ['resource', 'a_b', 'x', ['provisioner', 'file']],
    ['resource', 'c_d', 'y'],
  ])
  t.equal(objectEntries(body.blocks[1].attributes.get('v')).get('k'), '"${f("z")}"')
})

t.test('any text is parsed or refused, and any quoted text reads back', async (t) => {
  const parsedOrRefused = (text) => {
    try {
      return Array.isArray(parseHcl(text, 'f').blocks)
    } catch (error) {
      return error instanceof UserError
    }
  }
  const readsBack = (text) => literal(parseHcl(`b { a = ${quote(text)} }`, 'f').blocks[0].attributes.get('a')) === text
  const parsesAsJson = (value) => parseHclJson(JSON.stringify({ value }, null, 1), 'f').attributes.has('value')
  await t.resolves(
    fc.assert(
      fc.property(syntax, (text) => parsedOrRefused(text) && parsedOrRefused(`a = ${text}`)),
      seeded,
    ),
  )
  await t.resolves(fc.assert(fc.property(fc.oneof(syntax, fc.string({ unit: 'binary' })), readsBack), seeded))
  await t.resolves(fc.assert(fc.property(fc.jsonValue(), parsesAsJson), seeded))
})

t.test("Terraform's command line is read in every spelling", async (t) => {
  const env = { TF_CLI_ARGS: '-no-color', TF_CLI_ARGS_state_mv: '--state "a b"' }
  t.strictSame(formatInvocation(parseInvocation(['-chdir=x', 'state', 'mv', '-backup', '-', 'a', 'b'], env)), [
    '-chdir=x',
    'state',
    'mv',
    '-state=a b',
    '-no-color',
    '-backup=-',
    'a',
    'b',
  ])
  t.strictSame(parseInvocation(['plan', '-var', '-state=x', '-var=a=b'], {}).flags, [
    { name: 'var', value: '-state=x' },
    { name: 'var', value: 'a=b' },
  ])
})
