<script lang="ts">
  import { EmptyState, Page } from '../ui/index.ts';
</script>

<Page title="Activity"><EmptyState title="Nothing here yet" /></Page>
