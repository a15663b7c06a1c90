import type { Addition } from './addition.ts';
import type { Launcher } from './launcher.ts';

export interface Agent {
  /** What `--agent` takes. */
  id: string;
  name: string;
  /** Files and folders that show that a project uses this agent. */
  signs: string[];
  additions(launcher: Launcher): Addition[];
  /** What the user must still do inside the agent. */
  nextStep: string;
}

const TIMEOUT_SECONDS = 60;

const hook = (file: string, event: string, value: object): Addition => ({
  file,
  keys: ['hooks', event],
  kind: 'hook',
  value,
});

const server = (file: string, table: string, value: object): Addition => ({
  file,
  keys: [table, 'touchstone'],
  kind: 'server',
  value,
});

const formatVersion = (file: string): Addition => ({ file, keys: ['version'], kind: 'setting', value: 1 });

const commandHook = (command: string, timeout = TIMEOUT_SECONDS) => ({ type: 'command', command, timeout });

/** An editor may start a server anywhere, so the server is told its project. */
const editorServer = (launcher: Launcher) => ({
  type: 'stdio',
  ...launcher.server('${workspaceFolder}', '--project', '${workspaceFolder}'),
});

export const CLAUDE_CODE: Agent = {
  id: 'claude',
  name: 'Claude Code',
  signs: ['.claude', 'CLAUDE.md', '.mcp.json'],
  additions: (launcher) => [
    hook('.claude/settings.json', 'PostToolUse', {
      matcher: 'Edit|MultiEdit|Write',
      // Other agents run this file's hooks too, from the project's folder and not always with the variable.
      hooks: [commandHook(launcher.hook('"${CLAUDE_PROJECT_DIR:-.}"'))],
    }),
    server('.mcp.json', 'mcpServers', launcher.server()),
  ],
  nextStep: "Start it in the project's folder, and approve the server when it asks.",
};

export const AGENTS: Agent[] = [
  CLAUDE_CODE,
  {
    id: 'codex',
    name: 'Codex',
    // AGENTS.md is no sign, since most agents read it.
    signs: ['.codex'],
    additions: (launcher) => [
      hook('.codex/hooks.json', 'PostToolUse', {
        matcher: 'apply_patch',
        hooks: [commandHook(launcher.hook())],
      }),
      server('.codex/config.toml', 'mcp_servers', launcher.server()),
    ],
    nextStep: 'Trust the project, and then the hook under /hooks. Until then it is skipped.',
  },
  {
    id: 'cursor',
    name: 'Cursor',
    signs: ['.cursor', '.cursorrules'],
    additions: (launcher) => [
      formatVersion('.cursor/hooks.json'),
      // Its `afterFileEdit` event has no way to answer the model.
      hook('.cursor/hooks.json', 'postToolUse', { matcher: 'Write', ...commandHook(launcher.hook('.')) }),
      server('.cursor/mcp.json', 'mcpServers', editorServer(launcher)),
    ],
    nextStep: 'Trust the workspace, and see that the server is switched on.',
  },
  {
    id: 'gemini',
    name: 'Gemini CLI',
    signs: ['.gemini', 'GEMINI.md'],
    additions: (launcher) => [
      hook('.gemini/settings.json', 'AfterTool', {
        matcher: '^(write_file|replace)$',
        // This agent counts milliseconds.
        hooks: [{ name: 'touchstone', ...commandHook(launcher.hook('.'), TIMEOUT_SECONDS * 1000) }],
      }),
      server('.gemini/settings.json', 'mcpServers', launcher.server('.')),
    ],
    nextStep: "Start it in the project's folder, and trust that folder.",
  },
  {
    id: 'vscode',
    name: 'VS Code (GitHub Copilot)',
    signs: ['.vscode', '.github/copilot-instructions.md', '.github/hooks'],
    additions: (launcher) => [
      formatVersion('.github/hooks/touchstone.json'),
      hook('.github/hooks/touchstone.json', 'PostToolUse', {
        matcher: 'Edit|Write',
        ...commandHook(launcher.hook()),
      }),
      server('.vscode/mcp.json', 'servers', editorServer(launcher)),
    ],
    nextStep: 'Trust the workspace, and the server when it asks.',
  },
];
