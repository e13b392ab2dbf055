import t from 'tap'
import { remembered } from '../../server/common/remembered.ts'

t.test('what is remembered is bounded', async (t) => {
  let computed = 0
  const lengthOf = remembered((text) => ++computed && text.length)
  for (const text of ['a', 'a']) lengthOf(text)
  t.equal(computed, 1)
  for (let index = 0; index < 10_000; index++) lengthOf(String(index))
  lengthOf('a')
  t.equal(computed, 10_002, 'the first result has gone')
})
