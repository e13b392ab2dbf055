// Where each provider sleeps. Raise `recipeVersion` with any change here.
//
// A timer can as well be a timeout, so timers are shortened only in functions that are named here, and only while such a
// function starts as many as it did when its source was read. Go inlines none of these functions into its callers.

export interface WaitFunction {
  /** What to call it in a message. */
  title: string
  name: RegExp
  timerCount: number
}

export interface KnownSleeps {
  required: WaitFunction[]
  /** Those that only some versions of the provider have. */
  optional: WaitFunction[]
  /** The packages whose every call of `time.Sleep` is shortened. */
  sleepingPackages?: RegExp
}

function waitFunction(title: string, timerCount: number, name: RegExp): WaitFunction {
  return { title, name, timerCount }
}

// `func1` has the first delay and the pause between polls. The timeout is in the function around it.
// It has moved between packages: azurerm 3.62 takes it from the testing library.
const stateChange = waitFunction(
  'WaitForStateContext',
  2,
  /\/terraform-plugin-(sdk\/v2|testing)\/helper\/(retry|resource)\.\(\*StateChangeConf\)\.WaitForStateContext\.func1$/,
)
const poller = waitFunction(
  'PollUntilDone',
  1,
  /\/go-azure-sdk\/sdk\/client\/pollers\.\(\*Poller\)\.PollUntilDone\.func1$/,
)
const httpRetry = waitFunction('retryablehttp', 1, /\/hashicorp\/go-retryablehttp\.\(\*Client\)\.Do$/)

export const knownSleeps: ReadonlyMap<string, KnownSleeps> = new Map<string, KnownSleeps>([
  [
    'hashicorp/azurerm',
    {
      required: [stateChange, poller, httpRetry],
      optional: [waitFunction('autorest', 1, /\/go-autorest\/autorest\.(DelayForBackoffWithCap|DelayWithRetryAfter)$/)],
      sleepingPackages: /^github\.com\/(hashicorp\/terraform-provider-azurerm\/internal|tombuildsstuff\/giovanni)\//,
    },
  ],
  ['hashicorp/azuread', { required: [stateChange, httpRetry], optional: [poller] }],
  [
    'azure/azapi',
    {
      required: [
        waitFunction('Delay', 1, /\/sdk\/azcore\/internal\/shared\.Delay$/),
        waitFunction('retryPolicy', 1, /\/sdk\/azcore\/runtime\.\(\*retryPolicy\)\.Do$/),
      ],
      optional: [
        stateChange,
        waitFunction('rpRegistrationPolicy', 1, /\/sdk\/azcore\/arm\/runtime\.\(\*rpRegistrationPolicy\)\.Do$/),
        waitFunction('waitForCertificateOperation', 1, /\/services\/customization\.waitForCertificateOperation$/),
        waitFunction('backoff', 2, /\/cenkalti\/backoff\/v4\.\(\*defaultTimer\)\.Start$/),
      ],
    },
  ],
  [
    'hashicorp/time',
    {
      required: [
        waitFunction('time_sleep', 1, /\/internal\/provider\.(\(\*)?timeSleepResource\)?\.Create$/),
        waitFunction('time_sleep', 1, /\/internal\/provider\.(\(\*)?timeSleepResource\)?\.Delete$/),
      ],
      optional: [],
    },
  ],
])
