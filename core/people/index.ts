/** What the faces offer about people. Each function takes the replica first. */
export { recoveryKey, vaultName } from "./found.ts";
export { createInvite, withdrawInvite } from "./invites.ts";
export { listPeople } from "./members.ts";
export { addWriter, removeDevice, removeMember, renameMember, setPolicy } from "./requests.ts";
