// The library's public types. The build ships the declarations that this file reaches, so it names no bundled library.

import type { Resource } from '../arm/service.ts'
import type { ResourceFilter } from '../control/resource-filter.ts'
import type { Change } from '../logs/changes.ts'
import type { Outage } from '../logs/outages.ts'
import type { LogQuery } from '../logs/query.ts'
import type { LoggedRequest } from '../logs/requests.ts'
import type { ScenarioSettings } from '../scenario-engine/scenario.ts'
import type { ScenarioStatus } from '../scenario-engine/scenarios.ts'
import type { Snapshot } from '../snapshots/format.ts'

export type { Change, LoggedRequest, LogQuery, Outage, Resource, ScenarioStatus, Snapshot }

/** The parameters of each scenario, by its name. The build fills this in from the scenarios themselves. */
// biome-ignore lint/suspicious/noEmptyInterface: only an interface can be added to
export interface ScenarioParameters {}

export type ScenarioName = keyof ScenarioParameters extends never ? string : keyof ScenarioParameters

export interface ScenarioOptions<Name extends ScenarioName = ScenarioName> extends Omit<ScenarioSettings, 'params'> {
  readonly params?: Name extends keyof ScenarioParameters
    ? Partial<ScenarioParameters[Name]>
    : ScenarioSettings['params']
}

export interface Scope {
  /** Limits the call to one subscription, by its ID. */
  readonly subscription?: string | undefined
}

export interface EmulatorOptions {
  /** By default, any free port. */
  readonly port?: number | undefined
  /** By default, `127.0.0.1`. */
  readonly host?: string | undefined
  /** Where state is kept. Without it, state lasts until `close`. */
  readonly stateDir?: string | undefined
  /** Each as on the command line (`slow-ase:seconds=5`), or as a name with its settings. */
  readonly scenarios?: readonly (string | ({ readonly name: string } & ScenarioSettings))[] | undefined
  readonly disabledScenarios?: readonly string[] | undefined
  readonly disabledRules?: readonly string[] | undefined
  /** Snapshots to add at start-up, which `reset` then returns to: objects, paths, or names such as `hub-network`. */
  readonly fixtures?: readonly (Snapshot | string)[] | undefined
  /** The seed of GUIDs, ETags, access keys and scenarios' chances. By default, 1. */
  readonly seed?: number | undefined
  /** Shows Azure as it was, or will be, on a day such as `2025-03-30`: what is retired later can still be created. */
  readonly date?: string | undefined
  /** Hosts that the proxy forwards to and that links may be fetched from: `NAME`, `NAME:PORT` or `*.NAME`. */
  readonly allowedHosts?: readonly string[] | undefined
  /** The URL that stands in for each backend host, such as `{ 'api.example.com': 'http://localhost:3000' }`. */
  readonly backends?: Readonly<Record<string, string>> | undefined
  /** What callers from beyond loopback must send to the control API. By default, `FAUXZURE_TOKEN`. */
  readonly token?: string | undefined
  /** Told once of each thing that the user should know, such as a refused host. By default, standard error is. */
  readonly onNotice?: ((line: string) => void) | undefined
}

export interface EnvironmentOptions extends Scope {
  /** Providers that Terraform may run although they are not emulated. */
  readonly allowedProviders?: readonly string[] | undefined
  readonly allowProvisioners?: boolean | undefined
  /** Runs the providers untouched, with all of their waits. */
  readonly realWaits?: boolean | undefined
}

export interface ScenarioControls {
  list(scope?: Scope): ScenarioStatus[]
  /** @example emulator.scenarios.enable('slow-ase', { params: { seconds: 5 }, times: 1 }) */
  enable<Name extends ScenarioName>(name: Name, options?: ScenarioOptions<Name>): ScenarioStatus
  /** Adds the scenarios of a YAML or JSON file, and turns them on. */
  load(file: string, scope?: Scope): Promise<ScenarioStatus[]>
  disable(name: ScenarioName | (string & {}), scope?: Scope): ScenarioStatus
}

export interface ClockControls {
  now(): Date
  /** Ends the long-running operations that fall due. */
  advance(seconds: number): Promise<void>
}

/** What the control API offers, as functions. */
export interface Controls {
  readonly scenarios: ScenarioControls
  readonly clock: ClockControls
  /** Each as a GET answers it, with secrets masked. */
  resources(filter?: ResourceFilter): Resource[]
  requests(filter?: LogQuery): LoggedRequest[]
  changes(filter?: LogQuery): Change[]
  outages(filter?: LogQuery): Outage[]
  snapshot(scope?: Scope): Snapshot
  /** Replaces the cloud with a snapshot, a snapshot's file or a ready fixture. With `add`, what exists stays. */
  restore(snapshot: Snapshot | string, options?: Scope & { readonly add?: boolean }): Promise<void>
  /** Returns resources, scenarios, logs and the clock to how they were at start-up. */
  reset(scope?: Scope): Promise<void>
}

export interface Emulator extends Controls {
  /** Such as `http://127.0.0.1:4580`. The same port takes HTTPS and CONNECT. */
  readonly url: string
  /** The local CA's certificate, in PEM. */
  readonly ca: string
  /** The whole environment for a child process, with every guard of `fauxzure run`. */
  environment(options?: EnvironmentOptions): Promise<Record<string, string | undefined>>
  /** Answers a request for one of Azure's hosts in this process, with no socket. It never forwards. */
  fetch(input: Request | URL | string, init?: RequestInit): Promise<Response>
  close(): Promise<void>
}

export type { ResourceFilter }
