// Imported for its effect by the files that start Terraform. Run by itself, a file would get 30 s from tap.
import tap from 'tap'
import { hasRealWaits } from '../../scripts/lifecycle/waits.ts'

tap.setTimeout(hasRealWaits ? 3_600_000 : 600_000)
