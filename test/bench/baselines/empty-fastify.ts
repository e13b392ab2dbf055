// Fastify over TLS with nothing behind it.
import { readFileSync } from 'node:fs'
import Fastify from 'fastify'

const identity = readFileSync(process.argv[2])
const app = Fastify({ https: { key: identity, cert: identity, ca: [] } })
app.get('/*', (_request, reply) => void reply.send('{}'))
app.listen({ host: '127.0.0.1', port: 0 }).then(console.log)
