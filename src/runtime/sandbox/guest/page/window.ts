export function openPage(_url?: string) {}
