export interface ResourceFilter {
  readonly subscription?: string | undefined
  /** With `*` as a wildcard. */
  readonly type?: string | undefined
  /** With `*` as a wildcard. */
  readonly id?: string | undefined
}
