// A file of its own for the long form, in which the provider waits half an hour to destroy it.
import t from 'tap'
import { lifeCycle } from '../support/terraform.ts'

t.test('a custom IP prefix', (t) => lifeCycle(t, 'network-custom-prefix'))
