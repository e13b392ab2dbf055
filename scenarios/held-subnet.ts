import { ArmError } from '../server/arm/door.ts'

/** Network's refusal to delete a subnet that another service has not let go of. */
export function subnetInUse(name: string, holderId: string): ArmError {
  const message = `Subnet ${name} is in use by ${holderId} and cannot be deleted. In order to delete the subnet, delete all the resources within the subnet.`
  return new ArmError(400, 'InUseSubnetCannotBeDeleted', message)
}
