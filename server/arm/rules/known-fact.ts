/**
 * How something is known of Azure. `recorded`: seen in traffic of real Azure. `reported`: shown by public reports, docs or the
 * provider's source, with a link. `inferred`: Azure forbids it or it cannot be carried out, but no link shows the code.
 * `synthetic`: made up to rehearse.
 */
export type Basis = 'recorded' | 'reported' | 'inferred' | 'synthetic'

/** What scenarios and refusal rules share: one name in code, URLs, logs and docs, with its evidence. */
export interface KnownFact {
  readonly name: string
  /** One sentence. */
  readonly summary: string
  /** The resource types that it can affect, with `*` as a wildcard. */
  readonly types: readonly string[]
  readonly basis: Basis
  /** Links. What is recorded may have none. */
  readonly evidence: readonly string[]
  /** What a user can do about it. */
  readonly wayOut?: string | undefined
}
