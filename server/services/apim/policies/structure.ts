// What Azure checks of a policy's elements when it is saved. Expressions are not compiled.

import { type Cloud, defineRules, providerIssue, type Rule } from '../../../arm/door.ts'
import { lazyData } from '../../../package-files.ts'
import { VALIDATION } from '../validation.ts'
import { type Element, elementsOf } from '../xml.ts'
import { isExpression } from './parser.ts'

interface Statement {
  /** Those that it must have. */
  readonly attributes?: readonly string[]
  /**
   * Attributes that take no expression. The reference says that of many more, but the schema gives those the type of
   * any text, so Azure may well save an expression there as text. Such a one is listed only if it is known to fail.
   */
  readonly literals?: readonly string[]
  /** All that it may hold. It then holds no text. */
  readonly children?: readonly string[]
  readonly sections?: readonly string[]
  readonly holdsStatements?: boolean
  readonly notGlobal?: boolean
  readonly notInConsumption?: boolean
}

export interface PolicyPlace {
  readonly cloud: Cloud
  readonly isGlobal: boolean
  readonly isConsumption: boolean
}

export const POLICY_PATHS = ['policies', '*/policies', 'policyFragments', '*/policyFragments']
const SECTIONS = ['inbound', 'backend', 'outbound', 'on-error']
const EXISTS_ACTION = /^(override|skip|append|delete)$|^\s*@|\{\{/i
const POLICY_REFERENCE = 'https://learn.microsoft.com/azure/api-management/api-management-policies'

const statements: () => Record<string, Statement> = lazyData('apim/statements.json')

export const structureRules = defineRules(VALIDATION, POLICY_PATHS, {
  'apim-policy-bad-structure': {
    summary: 'A policy is not well-formed, or breaks the policy schema, as bare text inside set-header does.',
    basis: 'reported',
    evidence: ['https://github.com/microsoft/vscode-apimanagement/issues/145', providerIssue(7345)],
  },
  'apim-policy-unknown-statement': {
    summary: 'A policy holds an element that is no policy statement.',
    evidence: [POLICY_REFERENCE],
    wayOut: 'Correct the name. For a statement that is newer than Fauxzure, turn this rule off.',
  },
  'apim-policy-misplaced-statement': {
    summary: 'A statement stands in a section or a scope that does not allow it, as cors does in outbound.',
    evidence: [
      POLICY_REFERENCE,
      'https://learn.microsoft.com/azure/api-management/policy-fragments',
      'https://github.com/MicrosoftDocs/azure-docs/issues/111058',
    ],
  },
  'apim-policy-expression-not-allowed': {
    summary: 'An attribute that takes only a fixed value holds an expression, as in the status-code of mock-response.',
    evidence: [
      POLICY_REFERENCE,
      'https://github.com/microsoft/vscode-apimanagement/tree/98843e0/resources/policySchemas',
      'https://github.com/MicrosoftDocs/azure-docs/issues/103071',
      'https://github.com/Azure/api-management-policy-snippets/issues/67',
    ],
    wayOut: 'Use a fixed or a named value. To decide for each call, put one statement into each branch of a choose.',
  },
  'apim-policy-base-in-global': {
    summary: 'The policy of the whole service holds <base />, although no scope lies above it.',
    types: 'policies',
    wayOut: 'Remove <base />, and put <forward-request /> into the backend section.',
  },
  'apim-policy-crowded-backend': {
    summary: 'The backend section of a policy holds more than one statement.',
    types: ['policies', '*/policies'],
    evidence: ['https://github.com/recognizegroup/terraform/pull/314'],
    wayOut: 'Move the others to inbound, or wrap them all in one retry or choose.',
  },
  'apim-policy-not-in-consumption-tier': {
    summary: 'A policy of a Consumption service uses a statement of the higher tiers, such as rate-limit-by-key.',
    basis: 'reported',
    evidence: ['https://github.com/MicrosoftDocs/azure-docs/issues/57081', POLICY_REFERENCE],
  },
})

export function refuseElement(cloud: Cloud, rule: Rule, { name, line, column }: Element, reason: string): void {
  cloud.refuse(rule, `Error in element '${name}' on line ${line}, column ${column}: ${reason}`, { field: name })
}

function refuseStructure(cloud: Cloud, element: Element, reason: string): void {
  refuseElement(cloud, structureRules['apim-policy-bad-structure'], element, reason)
}

function checkContent(cloud: Cloud, element: Element, allowed: readonly string[] | undefined): void {
  const expected = allowed ? ` List of possible elements expected: '${allowed.join(', ')}'.` : ''
  if (element.text.trim() !== '') {
    refuseStructure(cloud, element, `The element '${element.name}' cannot contain text.${expected}`)
  }
  const stray = allowed && element.children.find(({ name }) => !allowed.includes(name))
  if (!stray) return
  const reason = `The element '${element.name}' has invalid child element '${stray.name}'.${expected}`
  refuseStructure(cloud, stray, reason)
}

function checkAttributes(cloud: Cloud, element: Element, required: readonly string[] = []): void {
  const missing = required.find((name) => element.attributes[name] === undefined)
  if (missing) refuseStructure(cloud, element, `The required attribute '${missing}' is missing.`)
  if (!EXISTS_ACTION.test(element.attributes['exists-action'] ?? 'override')) {
    refuseStructure(cloud, element, "The 'exists-action' attribute is invalid.")
  }
}

/** The `api` and `operation` elements of a rate limit or a quota repeat its attributes. */
function checkLiterals(cloud: Cloud, statement: Element, literals: readonly string[]): void {
  const hasScopes = statement.name === 'rate-limit' || statement.name === 'quota'
  for (const element of hasScopes ? elementsOf(statement) : [statement]) {
    const name = literals.find((each) => isExpression(element.attributes[each] ?? ''))
    if (!name) continue
    const reason = `The '${name}' attribute is invalid - The value '${element.attributes[name]}' is invalid according to its datatype.`
    refuseElement(cloud, structureRules['apim-policy-expression-not-allowed'], element, reason)
  }
}

/** `section` is undefined where it is not known or not enforced: in a fragment, and inside `retry`. */
function checkStatements(place: PolicyPlace, holder: Element, section?: string): void {
  const { cloud } = place
  checkContent(cloud, holder, undefined)
  for (const element of holder.children) {
    const statement = Object.hasOwn(statements(), element.name) ? statements()[element.name] : undefined
    const refuse = (rule: Rule, reason: string): void => refuseElement(cloud, rule, element, reason)
    if (!statement) {
      const reason = `The element '${holder.name}' has invalid child element '${element.name}'.`
      refuse(structureRules['apim-policy-unknown-statement'], reason)
      continue
    }
    if (statement.notInConsumption && place.isConsumption)
      refuse(structureRules['apim-policy-not-in-consumption-tier'], "Policy is not allowed in 'Consumption' sku")
    if (statement.notGlobal && place.isGlobal)
      refuse(structureRules['apim-policy-misplaced-statement'], 'Policy is not allowed in the specified scope')
    if (element.name === 'base' && place.isGlobal)
      refuse(structureRules['apim-policy-base-in-global'], 'Element <base/> is not allowed in global context')
    if (section && statement.sections?.includes(section) === false)
      refuse(structureRules['apim-policy-misplaced-statement'], 'Policy is not allowed in this section')
    checkAttributes(cloud, element, statement.attributes)
    if (statement.literals) checkLiterals(cloud, element, statement.literals)
    if (statement.children) checkContent(cloud, element, statement.children)
    if (statement.holdsStatements) checkStatements(place, element)
    for (const branch of element.name === 'choose' ? element.children : []) {
      checkAttributes(cloud, branch, branch.name === 'when' ? ['condition'] : [])
      checkStatements(place, branch, section)
    }
  }
}

/** Checks a whole document, whose root must be `policies` or `fragment`. */
export function checkStructure(place: PolicyPlace, root: Element, rootName: 'policies' | 'fragment'): void {
  const { cloud } = place
  if (root.name !== rootName) refuseStructure(cloud, root, `The root element must be '${rootName}'.`)
  if (rootName === 'fragment') {
    const stray = root.children.find(({ name }) => name === 'base' || name === 'include-fragment')
    const reason = 'Policy is not allowed in a policy fragment'
    if (stray) refuseElement(cloud, structureRules['apim-policy-misplaced-statement'], stray, reason)
    checkStatements(place, root)
    return
  }
  checkContent(cloud, root, SECTIONS)
  const seen = new Set<string>()
  for (const section of root.children) {
    if (seen.has(section.name)) refuseStructure(cloud, section, 'The section can be specified only once.')
    seen.add(section.name)
    if (section.name === 'backend' && section.children.length > 1) {
      const reason = 'backend section allows only one policy to be specified'
      refuseElement(cloud, structureRules['apim-policy-crowded-backend'], section, reason)
    }
    checkStatements(place, section, section.name)
  }
}
