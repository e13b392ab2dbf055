import type { VNode } from 'preact'
import { useEffect, useId, useState } from 'preact/hooks'
import type { Parameter, ParameterValue } from '../../../scenario-engine/scenario.ts'
import type { ScenarioStatus } from '../../../scenario-engine/scenarios.ts'
import { Fact } from '../parts.tsx'

const PARAMETER_PREFIX = 'params.'
const CONTROLS: Record<'times' | 'after' | 'probability', Parameter> = {
  times: { default: 0, description: 'Fire this many times at most. Empty is no limit' },
  after: { default: 0, description: 'Let this many chances pass first' },
  probability: { default: 1, max: 1, description: 'The share of chances on which it fires' },
}

export function Facts({ scenario }: { scenario: ScenarioStatus }): VNode {
  // A user's own scenario may cite anything, and only a web address is safe as a link.
  const evidence = scenario.evidence.map((source) => (
    <div key={source}>
      {/^https?:\/\//.test(source) ? (
        <a href={source} target="_blank" rel="noreferrer">
          {source}
        </a>
      ) : (
        source
      )}
    </div>
  ))
  return (
    <dl>
      <Fact name="Cause">{scenario.summary}</Fact>
      <Fact name="Way out">{scenario.wayOut}</Fact>
      <Fact name="Types">{scenario.types.join(', ')}</Fact>
      <Fact name="Limited to">{scenario.match && <code>{JSON.stringify(scenario.match)}</code>}</Fact>
      <Fact name="Seen on">{scenario.seenOn?.length && `azurerm ${scenario.seenOn.join(', ')}`}</Fact>
      <Fact name="Evidence">{evidence.length > 0 && evidence}</Fact>
    </dl>
  )
}

function Field({
  name,
  parameter,
  value,
}: {
  name: string
  parameter: Parameter
  value: ParameterValue | undefined
}): VNode {
  const choices = typeof parameter.default === 'boolean' ? ['true', 'false'] : parameter.choices
  const id = useId()
  const [text, setText] = useState(String(value ?? ''))
  useEffect(() => setText(String(value ?? '')), [value])
  return (
    <label for={id}>
      <b>{name.replace(PARAMETER_PREFIX, '')}</b>
      {choices ? (
        <select id={id} name={name} value={text} onChange={(event): void => setText(event.currentTarget.value)}>
          {choices.map((choice) => (
            <option key={choice}>{choice}</option>
          ))}
        </select>
      ) : (
        <input id={id} name={name} value={text} onInput={(event): void => setText(event.currentTarget.value)} />
      )}
      <small>{parameter.description}</small>
    </label>
  )
}

export function SettingsFields({ scenario }: { scenario: ScenarioStatus }): VNode {
  return (
    <div class="fields">
      {Object.entries(scenario.parameters ?? {}).map(([name, parameter]) => (
        <Field
          key={name}
          name={PARAMETER_PREFIX + name}
          parameter={parameter}
          value={scenario.params?.[name] ?? parameter.default}
        />
      ))}
      {Object.entries(CONTROLS).map(([name, parameter]) => (
        <Field key={name} name={name} parameter={parameter} value={scenario[name as keyof typeof CONTROLS]} />
      ))}
      <input type="hidden" name="per" value={scenario.per ?? ''} />
    </div>
  )
}

/** The form's fields as the body of a PUT. The server reads numbers from text, and names what is wrong. */
export function settingsFrom(form: HTMLFormElement): object {
  const filled = [...new FormData(form)].filter(([, value]) => value !== '')
  const params = filled.flatMap(([name, value]) =>
    name.startsWith(PARAMETER_PREFIX) ? [[name.slice(PARAMETER_PREFIX.length), value]] : [],
  )
  return {
    ...Object.fromEntries(filled.filter(([name]) => !name.startsWith(PARAMETER_PREFIX))),
    params: Object.fromEntries(params),
  }
}
