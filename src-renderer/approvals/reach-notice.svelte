<script lang="ts">
  import { Notice } from '../ui/index.ts';
</script>

<Notice title="Rules and the override cover only requests that reach Gatehouse">
  <p>
    Those are Claude Code’s permission prompts and calls of proxied tools. What Claude Code runs without
    asking, by its own rules or in auto mode, never arrives here.
  </p>
</Notice>
