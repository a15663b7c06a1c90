/** The environment variables that a package cannot work without. Most others that it reads are only switches. */
export const SETTING_NAME =
  /^(?!NODE_|npm_|.*PROXY)(.*_)?(API_?KEY|KEY|TOKEN|SECRET|PASSWORD|CREDENTIALS|DSN|UR[LI]|ENDPOINT|REGION|S?ID)$/;
