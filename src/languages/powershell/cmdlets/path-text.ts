// The parts of a path, as PowerShell finds them. It takes both slashes for separators on every platform.

function withoutTrailingSeparators(path: string): string {
  let end = path.length;
  while (end > 1 && (path[end - 1] === "/" || path[end - 1] === "\\")) end--;
  return path.slice(0, end);
}

const lastSeparator = (path: string): number => Math.max(path.lastIndexOf("/"), path.lastIndexOf("\\"));

export function baseName(path: string): string {
  const whole = withoutTrailingSeparators(path);
  return whole.slice(lastSeparator(whole) + 1);
}

export function folderName(path: string): string {
  const whole = withoutTrailingSeparators(path);
  const end = lastSeparator(whole);
  const isTop = end === 0 || (end === 2 && whole[1] === ":");
  return whole.slice(0, isTop ? end + 1 : Math.max(end, 0));
}

export function extensionOf(path: string): string {
  const name = baseName(path);
  return name.includes(".") ? name.slice(name.lastIndexOf(".")) : "";
}

export const withoutExtension = (name: string): string => name.slice(0, name.length - extensionOf(name).length);

export const joinPath = (folder: string, name: string): string =>
  `${folder.replace(/[\\/]$/, "")}/${name.replace(/^[\\/]/, "")}`.replaceAll("\\", "/");
