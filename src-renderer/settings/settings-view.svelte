<script lang="ts">
  import { EmptyState, Page } from '../ui/index.ts';
</script>

<Page title="Settings"><EmptyState title="Nothing here yet" /></Page>
