/** In a folder that only an administrator writes to. */
export const isSystemProgram = (path: string): boolean =>
  /^(?:(?:\/usr(?:\/local(?:\/go)?)?|\/opt\/homebrew)?\/s?bin|\/usr\/libexec)\/[^/\\]+$/.test(path);
