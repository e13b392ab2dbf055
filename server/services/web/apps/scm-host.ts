import { notImplemented, PathRouter, type RouteCall, type Service, same } from '../../../arm/door.ts'
import { type Answer, answer, ok } from '../../../common/http.ts'
import { deploymentsOf, recordDeployment } from './deployments.ts'
import { type App, type AppProperties, hiddenOf, scmHostOf } from './model.ts'
import { allowsPassword, credentialsOf } from './publishing.ts'

type ScmCall = RouteCall & { readonly app: App }

function push({ cloud, request, app }: ScmCall, deployer: string, mustBeZip: boolean): Answer {
  const start = request.http.body?.toString('latin1', 0, 2) ?? ''
  // A JSON body names a package by its URL, which is not fetched.
  const isPackage = mustBeZip ? start === 'PK' || start.startsWith('{') : start !== ''
  const failure = isPackage ? undefined : 'The package is not a valid zip file.'
  const { id } = cloud.transaction(() => recordDeployment(cloud, app, deployer, failure))
  const headers = { location: `https://${scmHostOf(app)}/api/deployments/latest`, 'scm-deployment-id': String(id) }
  if (same(request.parameter('isAsync') ?? request.parameter('async'), 'true')) return answer(202, undefined, headers)
  return failure ? answer(400, failure) : ok(undefined, headers)
}

function readDeployment({ cloud, app, params }: ScmCall): Answer {
  const found = deploymentsOf(cloud, app).find(({ name }) => params.id === 'latest' || same(name, params.id))
  return found ? ok(found.properties) : answer(404, 'Deployment not found.')
}

const listDeployments = ({ cloud, app }: ScmCall): Answer =>
  ok(deploymentsOf(cloud, app).map(({ properties }) => properties))

const scmRoutes = new PathRouter<(call: ScmCall) => Answer>()
scmRoutes.addAll({
  'POST api/zipdeploy': (call: ScmCall): Answer => push(call, 'ZipDeploy', true),
  'PUT api/zipdeploy': (call: ScmCall): Answer => push(call, 'ZipDeploy', true),
  'POST api/publish': (call: ScmCall): Answer => push(call, 'OneDeploy', same(call.request.parameter('type'), 'zip')),
  'GET deployments': listDeployments,
  'GET api/deployments': listDeployments,
  'GET api/deployments/{id}': readDeployment,
  'GET api/settings': ({ cloud, app }: ScmCall): Answer => ok(hiddenOf(cloud, app).appsettings ?? {}),
})

/** Sign-in gives a token to anyone, so any token passes. A password must be the app's own. */
function isAuthorized({ cloud, request, app }: ScmCall): boolean {
  const [scheme, proof = ''] = request.header('authorization')?.split(' ') ?? []
  if (same(scheme, 'Bearer')) return proof !== ''
  const { user, password } = credentialsOf(cloud, app)
  return allowsPassword(cloud, app, 'scm') && Buffer.from(proof, 'base64').toString() === `${user}:${password}`
}

function serveScm(call: RouteCall): Answer {
  const { cloud, request } = call
  const [app] = cloud.lookup<AppProperties>(`scm:${request.host}`)
  if (!app) return answer(404, 'Web Site not found.')
  // With a private endpoint, the caller may be inside the network.
  const isClosed = same(String(app.properties.publicNetworkAccess), 'Disabled')
  if (isClosed && cloud.children(app.id, 'privateEndpointConnections').length === 0) return answer(403, 'Ip Forbidden')
  if (!isAuthorized({ ...call, app })) return answer(401, 'Unauthorized', { 'www-authenticate': 'Basic realm="site"' })
  const route = scmRoutes.find(request.method, request.segments)
  if (!route) throw notImplemented(`${request.method} ${request.path} on an app's SCM host`)
  return route.target({ ...call, app, params: route.params })
}

export const scmHost: Service = {
  dataPlanes: [
    {
      hosts: ['*.scm.azurewebsites.net', '*.scm.*.azurewebsites.net', '*.scm.*.appserviceenvironment.net'],
      handle: serveScm,
    },
  ],
}
