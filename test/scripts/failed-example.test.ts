// The coverage page says in a whole sentence why an example did not pass.
import t from 'tap'
import { readResults } from '../../scripts/conformance/results.ts'
import { whyItFailed } from '../../scripts/docs/failed-example.ts'

const UNKNOWN = whyItFailed({})
const REFUSED =
  'Error: creating Plan : unexpected status 400 (400 Bad Request) with response: {"Code":"BadRequest","Message":"The SKU is invalid.","Target":null}'

t.test('the sentence follows the kind of error, and takes its names from it', async (t) => {
  const sentences = {
    '# azurerm_lb.a must be replaced': 'Right after the apply, Terraform wants to replace `azurerm_lb.a`.',
    '# azurerm_lb.a will be created': 'The plan after the apply changes `azurerm_lb.a`.',
    'Error: `size` must be even': 'The provider itself rejects the value of `size`.',
    "Error: unexpected status 404 (404 Not Found) with error: ResourceGroupNotFound: Resource group 'g' could not":
      'It uses the resource group `g`, which does not exist.',
    'Error: unexpected status 409 (409 Conflict) with error: InUse: The subnet is in u':
      'Fauxzure refuses a request with `InUse`.',
    [REFUSED]: 'Fauxzure refuses a request with `BadRequest`: "The SKU is invalid".',
    'Error: something new that was cut o': UNKNOWN,
  }
  for (const [cause, sentence] of Object.entries(sentences)) t.equal(whyItFailed({ cause }), sentence)
})

t.test('wherever an error is cut off, no part of a word or a message is quoted', async (t) => {
  const sentences = Array.from(REFUSED, (_, length) => whyItFailed({ cause: REFUSED.slice(0, length) }))
  t.same(
    [...new Set(sentences)],
    [UNKNOWN, 'Fauxzure answers a request with status 400.', whyItFailed({ cause: REFUSED })],
  )
})

t.test('each recorded failure is of a known kind', async (t) => {
  for (const [name, result] of Object.entries(readResults())) {
    if (!result.passed) t.not(whyItFailed(result), UNKNOWN, name)
  }
})
