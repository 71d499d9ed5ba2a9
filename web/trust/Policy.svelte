<script lang="ts">
  import { untrack } from "svelte";
  import type { MemberListing } from "../../core/people/members.ts";
  import Form from "../ui/Form.svelte";
  import { useVault } from "../vault/open-vault.svelte.ts";
  import { formOf, termsFrom } from "./terms.ts";
  import TermsFields from "./TermsFields.svelte";

  const { member, onclose }: { member: MemberListing; onclose: () => void } = $props();
  const vault = useVault();
  let form = $state(untrack(() => formOf(member)));
</script>

<Form
  title="What {member.name} may do"
  action="Save"
  run={() => vault.api.people.setPolicy(member.id, termsFrom(form, member.namespaces))}
  {onclose}
>
  <TermsFields bind:form />
</Form>
