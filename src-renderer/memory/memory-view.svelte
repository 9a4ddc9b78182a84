<script lang="ts">
  import { EmptyState, Page } from '../ui/index.ts';
</script>

<Page title="Memory"><EmptyState title="Nothing here yet" /></Page>
