export async function runBridge(args: string[]): Promise<void> {}
