<script lang="ts">
  import { EmptyState, Page } from '../ui/index.ts';
</script>

<Page title="Claude"><EmptyState title="Nothing here yet" /></Page>
