import t from 'tap'
import { builtInScenarios } from '../../scenarios/index.ts'
import { parseScenarios } from '../../server/scenario-engine/scenario-files.ts'
import { fauxzure, project, serve } from '../support/command.ts'

const definition = (more) => `name: slow-day\neffect: latency\n${more}\n`

t.test("a scenario file's description is shown where a built-in scenario's is", async (t) => {
  const cwd = project(t, { 'mine.yaml': definition('description: |\n  The network\n  is slow.') })
  const { url } = await serve(t, ['--ephemeral', '--scenario', 'mine.yaml'], { cwd })
  t.match(await (await fetch(`${url}/_fauxzure/scenarios/slow-day`)).json(), { summary: 'The network is slow.' })
  for (const command of [['list'], ['show', 'slow-day']]) {
    t.match(await fauxzure(['scenario', ...command, '--url', url], { cwd }), { stdout: /The network is slow\./ })
  }
})

t.test('a description is text, and is given once', async (t) => {
  const parse = (more) => parseScenarios(definition(more), 'mine.yaml', builtInScenarios)
  t.match(await parse('summary: Slow.'), [{ summary: 'Slow.' }])
  await t.rejects(parse('description: [a]'), /mine.yaml:3: description: description must be text/)
  await t.rejects(parse('description: a\nsummary: b'), /mine.yaml:4: summary: .*Give only one/)
})

t.test("a brace may close at its key's indentation, and quoted text may go on there", async (t) => {
  const text = definition('summary: "Slow\nall day."\nmatch: {\n  method: PUT\n}')
  t.match(await parseScenarios(text, 'mine.yaml', builtInScenarios), [{ summary: 'Slow all day.' }])
})
