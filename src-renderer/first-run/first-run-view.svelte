<script lang="ts">
  import { EmptyState, Page } from '../ui/index.ts';
</script>

<Page title="First run"><EmptyState title="Nothing here yet" /></Page>
