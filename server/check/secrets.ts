import { KnownSecrets } from '../common/known-secrets.ts'
import { maskText } from '../common/secrets.ts'

/** Fields that the report fills from its own words, and that programs switch on. */
const ownFields = new Set('verdict kind phase name status action outcome rule scenario scenarios'.split(' '))

/** Masks what Terraform marks as sensitive, and what looks like a secret. */
export class Secrets extends KnownSecrets {
  override maskText(text: string): string {
    return maskText(super.maskText(text))
  }

  /** A copy of a report with every text masked. */
  override mask<Value>(value: Value, keptFields: ReadonlySet<string> = ownFields): Value {
    return super.mask(value, keptFields)
  }
}
