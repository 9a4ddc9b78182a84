<script lang="ts">
  import { Button, EmptyState, Page } from '../ui/index.ts';

  let { ondone }: { ondone: () => void } = $props();
</script>

<Page title="First run">
  <EmptyState title="Nothing here yet"><Button onclick={ondone}>Skip</Button></EmptyState>
</Page>
