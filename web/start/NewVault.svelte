<script lang="ts">
  import type { VaultId } from "../../core/ids.ts";
  import { requestPersistence } from "../../sw/register.ts";
  import { device, vaultOf } from "../../worker/client.ts";
  import { type Brought, describe } from "../files/brought.ts";
  import { announceImport } from "../files/transfer.ts";
  import { myName } from "../shell/preferences.ts";
  import { navigate } from "../shell/router.svelte.ts";
  import { pageUrl } from "../shell/routes.ts";
  import { openDialog } from "../ui/dialogs.svelte.ts";
  import Form from "../ui/Form.svelte";

  const { brought, onclose }: { brought?: Brought; onclose: () => void } = $props();
  let name = $derived(brought?.name ?? "");
  let encrypted = $state(false);
  let progress = $state<number>();

  async function fill(id: VaultId, { upload }: Brought) {
    try {
      announceImport(
        await vaultOf(id).transfer.importUpload(upload, "", (done, total) => void (progress = done / total)),
      );
    } catch (error) {
      await device.remove(id);
      throw error;
    }
  }

  async function run() {
    const id = await device.create({ name, founder: myName.value, encrypted });
    void requestPersistence();
    if (brought) await fill(id, brought);
    const open = () => navigate(pageUrl(id));
    const recoveryKey = encrypted && (await vaultOf(id).people.recoveryKey());
    if (recoveryKey) await openDialog(import("./RecoveryKey.svelte"), { recoveryKey, ondone: open });
    else open();
  }
</script>

<Form
  title={brought ? `Make a vault of ${describe(brought)}` : "Make a vault"}
  action="Create"
  {progress}
  {run}
  {onclose}
>
  <label class="field">
    Vault name <input class="input" required autocomplete="off" bind:value={name} />
  </label>
  <label class="field">
    Your name
    <input class="input" required autocomplete="name" bind:value={myName.value} />
  </label>
  <div>
    <label class="row"><input type="checkbox" bind:checked={encrypted} /> Encrypt it end to end</label>
    <p class="muted small">
      A hub then stores and relays the pages without being able to read them. This cannot be changed later.
    </p>
  </div>
</Form>
