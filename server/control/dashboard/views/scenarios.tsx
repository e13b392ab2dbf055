import type { VNode } from 'preact'
import { useEffect, useState } from 'preact/hooks'
import type { ScenarioStatus } from '../../../scenario-engine/scenarios.ts'
import { call, route, useLive } from '../api.ts'
import { counted, searchFor } from '../names.ts'
import { linkTo } from '../navigation.ts'
import { Check, Empty, Problem, Search, type ViewProps } from '../parts.tsx'
import { Facts, SettingsFields, settingsFrom } from './scenario-detail.tsx'

interface RowProps {
  scenario: ScenarioStatus
  subscription: string
  isOpen: boolean
  onChange(): void
}

function ScenarioRow({ scenario, subscription, isOpen, onChange }: RowProps): VNode {
  const { name, enabled, fired, match } = scenario
  const [problem, setProblem] = useState<string>()

  /** With a form, turns the scenario on with that form's settings. Without one, turns it off. */
  async function apply(form: HTMLFormElement | null): Promise<void> {
    const url = route(`/scenarios/${encodeURIComponent(name)}`, { subscription })
    try {
      await call(form ? 'PUT' : 'DELETE', url, form ? { ...settingsFrom(form), match } : undefined)
      setProblem(undefined)
    } catch (error) {
      setProblem((error as Error).message)
    }
    onChange()
  }

  return (
    <form
      class={`scenario ${enabled ? 'on' : ''}`}
      aria-label={name}
      onSubmit={(event): void => {
        event.preventDefault()
        void apply(event.currentTarget)
      }}
    >
      <button
        type="button"
        role="switch"
        aria-checked={enabled}
        aria-label={name}
        onClick={(event): Promise<void> => apply(enabled ? null : event.currentTarget.form)}
      />
      <details open={isOpen}>
        <summary>
          <span class="chips">
            <b>{name}</b>
            <span class="chip">{scenario.basis}</span>
            {scenario.enabledByDefault && <span class="chip">on by default</span>}
            {match?.subscription && <span class="chip">only in {match.subscription}</span>}
            {fired > 0 && <span class="chip fired">fired {counted(fired, 'time')}</span>}
          </span>
          <span class="quiet">{scenario.symptom}</span>
        </summary>
        <Facts scenario={scenario} />
        <SettingsFields scenario={scenario} />
        <div class="toolbar">
          <button type="submit">{enabled ? 'Apply' : 'Turn on'}</button>
          {fired > 0 && <a href={linkTo('requests', { search: name })}>Requests that it shaped</a>}
        </div>
      </details>
      <Problem message={problem} />
    </form>
  )
}

export function Scenarios({ subscription, query }: ViewProps): VNode {
  const { data, refresh } = useLive<ScenarioStatus[]>(route('/scenarios', { subscription }))
  const linked = query.get('name') ?? ''
  const [search, setSearch] = useState(linked)
  const [isOnlyOn, setOnlyOn] = useState(false)
  useEffect(() => setSearch(linked), [linked])
  if (!data) return <Empty title="Loading…" />
  const matches = searchFor(search)
  const shown = data
    .filter((each) => (each.enabled || !isOnlyOn) && matches(each.name, each.summary, each.symptom, ...each.types))
    .toSorted((first, second) => first.name.localeCompare(second.name))
  return (
    <div class="page">
      <div class="toolbar">
        <h2>Scenarios</h2>
        <span class="quiet">
          {data.filter(({ enabled }) => enabled).length} of {data.length} are on
        </span>
        <Search label="Search names, symptoms and types" value={search} onChange={setSearch} />
        <Check label="Only those that are on" isOn={isOnlyOn} onChange={setOnlyOn} />
      </div>
      <div class="card">
        {shown.map((scenario) => (
          <ScenarioRow
            key={scenario.name}
            scenario={scenario}
            subscription={subscription}
            isOpen={scenario.name === linked}
            onChange={refresh}
          />
        ))}
        {shown.length === 0 && <Empty title="No scenario matches" />}
      </div>
    </div>
  )
}
