/** Only with backslashes, since elsewhere `C:/Windows` is a folder in the working one. */
const WINDOWS_PROGRAM =
  /^c:\\+(?:windows\\+system32(?:\\+(?:windowspowershell\\+v1\.0|openssh))?|program files(?: \(x86\))?(?:\\+\w[\w .-]*)+)\\+[\w-]+\.(?:exe|cmd)$/i;

/** Whether a program is in a folder that only an administrator writes to. */
export const isSystemProgram = (path: string): boolean =>
  /^(?:(?:\/usr(?:\/local(?:\/go)?)?|\/opt\/homebrew)?\/s?bin|\/usr\/libexec)\/[^/\\]+$/.test(path) ||
  WINDOWS_PROGRAM.test(path);
