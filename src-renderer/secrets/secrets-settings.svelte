<script lang="ts">
  import { Card, EmptyState } from '../ui/index.ts';
</script>

<Card title="Secrets"><EmptyState title="Nothing here yet" /></Card>
