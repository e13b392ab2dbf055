// An example that begins with the name of a source file must be what that file holds.
import { readFileSync } from 'node:fs'
import t from 'tap'
import { packagePath } from '../../server/package-files.ts'

const read = (path) => readFileSync(packagePath(path), 'utf8')
const unindented = (text) => text.replace(/^ +/gm, '')

for (const page of ['docs/architecture.md', 'docs/contributing.md']) {
  const examples = [...read(page).matchAll(/^```ts\n\/\/ (\S+\.ts)\n(.*?)^```/gms)]
  t.ok(examples.length > 0, `${page} quotes the source`)
  for (const [, path, example] of examples) {
    t.ok(unindented(read(path)).includes(unindented(example)), `${page} quotes ${path} as it is`)
  }
}
