<script lang="ts">
  import { EmptyState, Page } from '../ui/index.ts';
</script>

<Page title="Approvals"><EmptyState title="Nothing here yet" /></Page>
