import { UserError } from '../common/user-error.ts'

/** One entry of `resource_changes` in the output of `terraform show -json`. */
export interface ResourceChange {
  address: string
  mode: 'managed' | 'data'
  type: string
  action_reason?: string
  change: {
    actions: string[]
    before?: unknown
    after?: unknown
    after_unknown?: unknown
    before_sensitive?: unknown
    after_sensitive?: unknown
    replace_paths?: (string | number)[][]
  }
}

export interface AttributeChange {
  /** Such as `site_config[0].always_on`. */
  path: string
  before: unknown
  after: unknown
}

export const sensitiveValue = '(sensitive value)'

export function member(value: unknown, key: string): unknown {
  return typeof value === 'object' && value !== null ? (value as Record<string, unknown>)[key] : undefined
}

/** The provider does not tell null from an empty value. */
function isEmpty(value: unknown): boolean {
  return value == null || value === '' || (typeof value === 'object' && Object.keys(value).length === 0)
}

/** Elements of a set move when one changes, so a list whose elements all have their own name is compared by name. */
function indexesByName(list: unknown): Map<string, string> | undefined {
  if (!Array.isArray(list) || !list.every((item) => typeof member(item, 'name') === 'string')) return undefined
  const indexes = new Map(list.map((item, index) => [String(member(item, 'name')), String(index)]))
  return indexes.size === list.length ? indexes : undefined
}

/** Whether two lists hold the same names in another order. */
export function isReordering(before: readonly string[], after: readonly string[]): boolean {
  return String(before) !== String(after) && String(before.toSorted()) === String(after.toSorted())
}

type Side = { value: unknown; sensitive: unknown; unknown?: unknown }

function descend(side: Side, key = ''): Side {
  const sensitive = side.sensitive === true || member(side.sensitive, key)
  return { value: member(side.value, key), sensitive, unknown: member(side.unknown, key) }
}

function compare(before: Side, after: Side, path: string): AttributeChange[] {
  if (after.unknown === true || (isEmpty(before.value) && isEmpty(after.value))) return []
  if (typeof (before.value ?? after.value) !== 'object') {
    const hidden = before.sensitive === true || after.sensitive === true
    const show = (value: unknown): unknown => (hidden && !isEmpty(value) ? sensitiveValue : value)
    return before.value === after.value ? [] : [{ path, before: show(before.value), after: show(after.value) }]
  }

  const [oldNames, newNames] = [indexesByName(before.value), indexesByName(after.value)]
  if (oldNames && newNames && !before.sensitive === !after.sensitive && before.sensitive !== true) {
    const changes = [...new Set([...oldNames.keys(), ...newNames.keys()])].flatMap((name) =>
      compare(descend(before, oldNames.get(name)), descend(after, newNames.get(name)), `${path}[${name}]`),
    )
    const order = { path: `${path} (order)`, before: [...oldNames.keys()], after: [...newNames.keys()] }
    // In a reordered list, Terraform leaves the computed IDs where they were, beside other names.
    const isMovedId = (change: AttributeChange): boolean =>
      /[._]id$/.test(change.path) && changes.some((other) => other.before === change.after)
    return isReordering(order.before, order.after) && changes.every(isMovedId) ? [order] : changes
  }
  const isList = Array.isArray(before.value ?? after.value)
  const keys = new Set([...Object.keys(before.value ?? {}), ...Object.keys(after.value ?? {})])
  return [...keys].flatMap((key) =>
    compare(descend(before, key), descend(after, key), isList ? `${path}[${key}]` : path ? `${path}.${key}` : key),
  )
}

/** The attributes that a planned change would set, without those that are known only after apply. */
export function attributeChanges({ change }: ResourceChange): AttributeChange[] {
  const after = { value: change.after, sensitive: change.after_sensitive, unknown: change.after_unknown }
  return compare({ value: change.before, sensitive: change.before_sensitive }, after, '')
}

/** The changes of `terraform show -json PLAN` that would touch a resource. */
export function pendingChanges(plan: object): ResourceChange[] {
  const changes = member(plan, 'resource_changes') as ResourceChange[] | undefined
  if (!Array.isArray(changes)) throw new UserError('The plan has changes, in a form that Fauxzure cannot read.')
  return changes.filter(({ mode, change }) => mode === 'managed' && change.actions[0] !== 'no-op')
}
