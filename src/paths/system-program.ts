/** In a folder that only an administrator writes to. */
export const isSystemProgram = (path: string): boolean =>
  /^(?:\/usr(?:\/local)?|\/opt\/homebrew)?\/s?bin\/[^/\\]+$/.test(path);
