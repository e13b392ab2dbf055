import t from 'tap'
import { builtInScenarios } from '../../scenarios/index.ts'
import { createEngine } from '../../server/emulator/create-engine.ts'

const engine = createEngine()
t.teardown(() => engine.close())

const isLink = (text) => /^https:\/\/\S+$/.test(text) && URL.canParse(text)

for (const [kind, behaviours] of Object.entries({ rule: engine.rules.list(), scenario: builtInScenarios })) {
  t.test(`every ${kind} says what it is and how it is known`, async (t) => {
    const namesOf = (isFaulty) => behaviours.filter(isFaulty).map(({ name }) => name)
    t.ok(
      behaviours.some(({ basis }) => basis === 'reported'),
      'some are reported',
    )
    t.same(
      namesOf(({ basis, evidence }) => basis === 'reported' && evidence.length === 0),
      [],
      'reported without a link',
    )
    t.same(
      namesOf(({ evidence }) => !evidence.every(isLink)),
      [],
      'evidence that is no link',
    )
    t.same(
      namesOf(({ summary }) => !summary.trim()),
      [],
      'without a summary',
    )
    t.same(
      namesOf(({ types }) => types.length === 0 || types.includes('')),
      [],
      'without types',
    )
  })
}
