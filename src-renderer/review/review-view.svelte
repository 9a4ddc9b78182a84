<script lang="ts">
  import { EmptyState, Page } from '../ui/index.ts';
</script>

<Page title="Review"><EmptyState title="Nothing here yet" /></Page>
