<script lang="ts">
  import { device } from "../../worker/client.ts";
  import { ask } from "../ui/dialogs.svelte.ts";
  import { useVault } from "../vault/open-vault.svelte.ts";
  import Notice from "./Notice.svelte";

  const { id } = useVault();
  const run = (key: string) => device.unlock(id, key).then(() => location.reload());
  const unlock = () =>
    ask({ title: "Unlock the vault", field: { label: "Recovery key" }, action: "Unlock", run });
</script>

<Notice title="This vault is encrypted">
  <p class="muted">
    This device lacks its key. Open an invite that a member made, or enter the recovery key.
  </p>
  <div class="row wrap">
    <button class="button primary" onclick={unlock}>Enter the recovery key</button>
    <a class="button quiet" href="/">Go to your vaults</a>
  </div>
</Notice>
