import { ArmError, type Cloud, invalidContent, notImplemented } from '../../../arm/door.ts'
import { fieldOf, isObject, type Json, type JsonObject } from '../../../common/json.ts'
import { readVaultSecret } from '../../key-vault/look-up.ts'
import { asText } from './arguments.ts'
import { deploymentRules, invalidTemplate } from './errors.ts'
import { parseLenientJson } from './lenient-json.ts'
import { section } from './parameters.ts'
import type { DeploymentSource } from './validation.ts'

/** Stands for a secret in a vault that the emulator does not hold. */
const ASSUMED_SECRET = 'Assumed-by-Fauxzure-1'

async function linked(
  cloud: Cloud,
  properties: JsonObject,
  field: 'templateLink' | 'parametersLink',
): Promise<Json | undefined> {
  const { uri, id, queryString, relativePath } = section(properties, field)
  if (relativePath) throw notImplemented(`${field}.relativePath`)
  if (typeof uri === 'string')
    return parseLenientJson(await cloud.fetchLink(queryString ? `${uri}?${asText(queryString)}` : uri))
  if (typeof id !== 'string') return undefined
  const spec = cloud.get(id)?.properties
  if (!spec) throw new ArmError(400, 'InvalidTemplateSpec', `The template spec '${id}' could not be found.`)
  return spec.mainTemplate ?? spec.template
}

function givenValue(cloud: Cloud, name: string, parameter: Json | undefined): Json | undefined {
  if (!isObject(parameter))
    throw invalidContent(`The parameter '${name}' must be an object that holds a value or a reference`)
  if (fieldOf(parameter, 'reference') === undefined) return fieldOf(parameter, 'value')
  return referencedSecret(cloud, name, section(parameter, 'reference'))
}

function referencedSecret(cloud: Cloud, name: string, reference: JsonObject): string {
  const vaultId = asText(section(reference, 'keyVault').id ?? '')
  if (!cloud.knows(vaultId)) {
    cloud.assume(vaultId)
    return ASSUMED_SECRET
  }
  const vault = cloud.get(vaultId)
  const message = `The secret of KeyVault parameter '${name}' cannot be retrieved. It must exist and be enabled, in a vault that is enabled for template deployment.`
  if (!vault) throw new ArmError(400, 'KeyVaultParameterReferenceNotFound', message)
  const path = [reference.secretName, reference.secretVersion].filter(Boolean).join('/')
  const { secret } = readVaultSecret(cloud, `https://${vault.name}.vault.azure.net/secrets/${path}`)
  if (!secret?.isEnabled || !vault.properties.enabledForTemplateDeployment)
    cloud.refuse(deploymentRules['deployment-secret-unavailable'], message)
  return secret?.value ?? ASSUMED_SECRET
}

export async function loadSource(cloud: Cloud, request: JsonObject): Promise<DeploymentSource> {
  const properties = section(request, 'properties')
  const template = fieldOf(properties, 'template') ?? (await linked(cloud, properties, 'templateLink'))
  if (!isObject(template)) throw invalidTemplate("The deployment must have either 'template' or 'templateLink'")
  const file = await linked(cloud, properties, 'parametersLink')
  const parameters = Object.entries(section(isObject(file) ? file : properties, 'parameters'))
  return {
    request,
    template,
    given: Object.fromEntries(parameters.map(([name, parameter]) => [name, givenValue(cloud, name, parameter)])),
  }
}
