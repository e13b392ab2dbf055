import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import t from 'tap'
import { thirdPartyNotices } from '../../scripts/licences/notices.ts'
import { packagePath } from '../../server/package-files.ts'

function noticesFor(t, manifest, files) {
  const library = { 'package.json': JSON.stringify({ name: '@a/b', version: '1.2.3', ...manifest }), ...files }
  const folder = t.testdir({ node_modules: { outer: { node_modules: { '@a': { b: library } } } } })
  const all = thirdPartyNotices([join(folder, 'node_modules/outer/node_modules/@a/b/index.js')])
  return all.slice(0, all.indexOf('Swagger UI'))
}

t.test('the built package has the notices of every bundle', async (t) => {
  const notices = readFileSync(packagePath('dist/THIRD-PARTY-NOTICES.txt'), 'utf8')
  for (const name of ['commander', 'fastify', 'find-my-way', 'node-forge', 'preact', '@dagrejs/dagre']) {
    t.match(notices, new RegExp(`^${name} \\d`, 'm'))
  }
  t.ok(notices.includes(readFileSync(packagePath('node_modules/preact/LICENSE'), 'utf8').trim()))
  for (const text of ['SmartBear Software', 'react-dom, in Swagger UI', 'normalize.css, in Swagger UI']) {
    t.ok(notices.includes(text), text)
  }
  t.notMatch(notices, /^(tap|msw|esbuild) \d/m, 'and of nothing that is not shipped')
})

t.test('a NOTICE file goes with the licence', async (t) => {
  const notices = noticesFor(t, {}, { 'LICENSE.md': 'The terms', NOTICE: 'The credit', 'index.js': '' })
  t.match(notices, /@a\/b 1\.2\.3\n=+\n\nThe terms\n\nThe credit/)
})

t.test("a package without a licence file gets its sources' headers and each licence's text", async (t) => {
  const source = '// Copyright 2008 Someone\n// All rights reserved.\nrun() /* a remark */\n'
  const notices = noticesFor(t, { license: '(Apache-2.0 AND BSD-3-Clause)' }, { 'index.js': source })
  t.match(notices, /Someone\n\/\/ All rights reserved.*END OF TERMS AND CONDITIONS.*Redistribution and use/s)
  t.notMatch(notices, 'a remark')
})

t.test('a package whose terms cannot be given stops the build', async (t) => {
  t.throws(() => noticesFor(t, {}, { 'index.js': '' }), /@a\/b states no licence/)
  t.throws(() => noticesFor(t, { license: 'Zlib' }, { 'index.js': '' }), /Add SPDX's text of Zlib/)
})
