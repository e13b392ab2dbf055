import { RESOURCE_GROUP } from '../../arm/ids.ts'
import { defineRules } from '../../arm/rules/rule.ts'
import { extendType, type Service, type Write } from '../../arm/service.ts'

const MAX_GROUP_NAME_LENGTH = 90
const FORBIDDEN = /[^\p{L}\p{Nd}_().-]/gu

const rules = defineRules({}, RESOURCE_GROUP, {
  'group-name-invalid': {
    summary: 'A resource group name is over 90 characters long, ends in a full stop, or holds a forbidden character.',
    code: 'InvalidResourceGroup',
    extras: { fromResourceManager: true },
    basis: 'inferred',
    evidence: [],
  },
})

function checkGroupName({ cloud, id: { name } }: Write): void {
  const forbidden = [...new Set(name.match(FORBIDDEN))].join('')
  const refuse = (problem: string): void =>
    cloud.refuse(rules['group-name-invalid'], `The provided resource group name '${name}' ${problem}.`)
  if (forbidden)
    refuse(
      `has these invalid characters: '${forbidden}'. The name can only be a letter, digit, '-', '.', '(', ')' or '_'`,
    )
  if (name.length > MAX_GROUP_NAME_LENGTH) refuse(`is longer than the maximum length of '${MAX_GROUP_NAME_LENGTH}'`)
  if (name.endsWith('.')) refuse('cannot end with a period')
}

export const naming: Service = {
  rules: [rules],
  types: [extendType({ type: RESOURCE_GROUP, check: checkGroupName })],
}
