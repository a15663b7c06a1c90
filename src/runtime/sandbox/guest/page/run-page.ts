export async function runPage(_entry: string) {}
