import type { FastifyInstance } from 'fastify'
import { builtInScenarios } from '../../../scenarios/index.ts'
import { same } from '../../arm/ids.ts'
import { isObject } from '../../common/json.ts'
import { UserError, unknownName } from '../../common/user-error.ts'
import type { Engine } from '../../engine/engine.ts'
import type { Scenario } from '../../scenario-engine/scenario.ts'
import { parseScenarios } from '../../scenario-engine/scenario-files.ts'
import { scenarioSchema, settingSchemas } from '../../scenario-engine/scenario-schema.ts'
import { decodeScenarios } from '../../scenario-engine/scenario-text.ts'
import { withStatus } from '../errors.ts'
import { described, fields, flag, integer, json, listOf, oneOf, record, SCOPE, type Scope, text } from '../schemas.ts'

interface ByName {
  Params: { name: string }
  Querystring: Scope
}

const SETTINGS = settingSchemas()
const KNOWN_FACT = {
  name: text(),
  enabled: flag(),
  summary: text(),
  types: listOf(text(), 'The resource types that it can affect'),
  basis: oneOf('recorded', 'reported', 'inferred', 'synthetic'),
  evidence: listOf(text(), 'Links'),
  wayOut: text(),
}
const SCENARIO = record(
  {
    ...KNOWN_FACT,
    ...SETTINGS,
    symptom: text(),
    enabledByDefault: flag(),
    parameters: json('Each with its default and description'),
    fired: integer('How often it has fired'),
  },
  ['name', 'enabled', 'fired'],
)
const RULE = record({ ...KNOWN_FACT, status: integer(), code: text() }, ['name', 'enabled'])

/** `?subscription=` means the same as `match.subscription`. */
function limitedTo(subscription: string | undefined, settings: unknown): unknown {
  if (!subscription || !isObject(settings)) return settings
  const { match = {} } = settings
  if (!isObject(match)) return settings
  if (match.subscription && !same(String(match.subscription), subscription)) {
    throw new UserError('The query and match.subscription name different subscriptions.')
  }
  return { ...settings, match: { ...match, subscription } }
}

async function scenariosIn(body: Buffer, file: string | undefined): Promise<Scenario[]> {
  const text = decodeScenarios(body, file ?? 'body')
  try {
    return await parseScenarios(text, file ?? 'body', builtInScenarios)
  } catch (error) {
    if (!(error instanceof UserError) || file || /^\s*[[{]|\n/.test(text)) throw error
    throw new UserError(`${error.message} Send a file with curl --data-binary @FILE, since -d drops its line ends.`)
  }
}

export function addScenarioRoutes(app: FastifyInstance, { scenarios, rules }: Engine): void {
  const querystring = fields(SCOPE)
  const byName = { querystring, params: fields({ name: text() }, ['name']) }

  function known(name: string): string {
    const names = scenarios.names()
    if (names.includes(name)) return name
    throw withStatus(404, unknownName('scenario', name, names))
  }

  app.get<{ Querystring: Scope }>(
    '/scenarios',
    described('Scenarios', 'listScenarios', 'Every scenario, and whether it is on', listOf(SCENARIO), { querystring }),
    ({ query }) => scenarios.list(query.subscription),
  )
  app.get<{ Querystring: Scope }>(
    '/scenarios-about-time',
    described(
      'Scenarios',
      'listScenariosAboutTime',
      "The names of those that are on and need the providers' real waits",
      listOf(text()),
      { querystring },
    ),
    ({ query }) => scenarios.aboutTime(query.subscription),
  )
  app.get<ByName>(
    '/scenarios/:name',
    described('Scenarios', 'getScenario', 'One scenario', SCENARIO, byName),
    ({ params, query }) => scenarios.status(known(params.name), query.subscription),
  )
  app.put<ByName>(
    '/scenarios/:name',
    described('Scenarios', 'enableScenario', 'Turn a scenario on', SCENARIO, {
      ...byName,
      documentedBody: fields(SETTINGS),
    }),
    ({ params, query, body }) => scenarios.enable(known(params.name), limitedTo(query.subscription, body ?? {})),
  )
  app.delete<ByName>(
    '/scenarios/:name',
    described('Scenarios', 'disableScenario', 'Turn a scenario off', SCENARIO, byName),
    ({ params, query }) => scenarios.disable(known(params.name), query.subscription),
  )
  app.register(async (files) => {
    files.removeAllContentTypeParsers()
    files.addContentTypeParser('*', { parseAs: 'buffer' }, async (_request: unknown, body: Buffer) => body)
    files.post<{ Querystring: Scope & { file?: string }; Body: Buffer | undefined }>(
      '/scenarios',
      described(
        'Scenarios',
        'defineScenarios',
        'Add scenarios of your own, in YAML or JSON, and turn them on',
        listOf(SCENARIO),
        {
          querystring: fields({ ...SCOPE, file: text('The name by which messages call the body') }),
          documentedBody: json('As /scenario.schema.json describes'),
        },
      ),
      async ({ query: { file, subscription }, body = Buffer.alloc(0) }) =>
        scenarios.define(await scenariosIn(body, file), subscription),
    )
  })
  app.get(
    '/scenario.schema.json',
    described('Scenarios', 'getScenarioSchema', 'The JSON Schema of a scenario file', json()),
    () => scenarioSchema(builtInScenarios),
  )
  app.get('/rules', described('Scenarios', 'listRules', 'Everything that Azure always refuses', listOf(RULE)), () =>
    rules.list(),
  )
}
