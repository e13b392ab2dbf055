// Records what the provider sends for stacks of test/stacks, as the bodies that the mutation tests start from.
//   node --import=tsx test/reliability/record.ts NAME[@PROVIDER_VERSION]...
import { writeFileSync } from 'node:fs'
import { Stack } from '../../scripts/lifecycle/stack.ts'
import { packagePath } from '../../server/package-files.ts'
import { newCertificate } from '../services/network/delivery/certificate.ts'

const KEPT_HEADERS = /^(content-type|if-match|x-ms-(?!date|client|correlation|version).*)$/

/** Writes only, and of those that repeat, such as a list of keys, only the first. */
function noteWrites(engine) {
  const lines = new Set()
  const noting = (handle) => (request) => {
    const { method, origin, url, headers, body } = request
    if (method !== 'GET' && method !== 'HEAD' && headers['user-agent']) {
      const kept = Object.entries(headers).filter(([name]) => KEPT_HEADERS.test(name))
      const isManagement = origin.includes('//management.')
      const own = isManagement ? { url } : { url: origin + url, headers: Object.fromEntries(kept) }
      const text = body?.toString() || undefined
      lines.add(JSON.stringify({ method, ...own, body: text?.startsWith('{') ? JSON.parse(text) : text }))
    }
    return handle(request)
  }
  const dataPlaneFor = engine.dataPlaneFor.bind(engine)
  engine.handle = noting(engine.handle.bind(engine))
  engine.dataPlaneFor = (host) => dataPlaneFor(host) && noting(dataPlaneFor(host))
  return lines
}

for (const argument of process.argv.slice(2)) {
  const [name, provider] = argument.split('@')
  const stack = await Stack.open(packagePath(`test/stacks/${name}`), { provider, variables: await newCertificate() })
  try {
    const lines = noteWrites(stack.emulator.engine)
    const { code, stderr } = await stack.tryApply()
    writeFileSync(packagePath(`test/reliability/requests/${name}.jsonl`), `${[...lines].join('\n')}\n`)
    console.log(
      `${name}: ${lines.size} requests${code === 0 ? '' : `, and the apply failed:\n${stderr.slice(0, 400)}`}`,
    )
  } finally {
    await stack.close()
  }
}
