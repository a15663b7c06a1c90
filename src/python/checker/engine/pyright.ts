import bundled from 'virtual:pyright';
import type { Node } from './nodes.ts';
import type { Evaluator, Parameter, Symbols, Type, Uri } from './types.ts';

export { leftOutOfStubs, typeshed } from 'virtual:pyright';

/** As the language server protocol has it: both count from 0. */
export interface Spot {
  line: number;
  character: number;
}
export interface Stretch {
  start: Spot;
  end: Spot;
}
export type Markup = string | { value: string };

export interface ImportResult {
  isImportFound: boolean;
  resolvedUris: Uri[];
}

export interface Program {
  evaluator: Evaluator;
  addTrackedFile(uri: Uri, isThirdPartyImport: boolean): void;
  setFileOpened(uri: Uri, version: number, contents: string): void;
  markFilesDirty(uris: Uri[], evenIfContentsAreSame: boolean): void;
  getSourceFileInfo(uri: Uri): { isTracked: boolean } | undefined;
  getBoundSourceFileInfo(uri: Uri): unknown;
  getModuleSymbolTable(uri: Uri): Symbols | undefined;
  getParserOutput(uri: Uri): { parseTree: Node<'Module'> } | undefined;
  getParseDiagnostics(uri: Uri): { category: number; message: string; range: Stretch }[] | undefined;
  emptyCache(): void;
  dispose(): void;
}

export interface Completion {
  label: string;
  kind?: number;
  sortText?: string;
  tags?: number[];
  textEdit?: { range: Stretch };
  documentation?: Markup;
  data?: { autoImportText?: string };
}

export interface TypedParameter {
  param: Parameter & { defaultExpr?: Node };
  type: Type;
  defaultType?: Type;
  /** 0 is by position only, 1 either way, and 2 by keyword only. */
  kind: number;
}

type Provider<Methods> = new (program: Program, uri: Uri, at: Spot, ...settings: unknown[]) => Methods;

/** The names that build/pyright.ts takes out of the bundle. */
interface Pyright {
  Program: new (resolver: unknown, config: unknown, services: unknown) => Program;
  ImportResolver: new (
    services: unknown,
    config: unknown,
    host: unknown,
  ) => {
    invalidateCache(): void;
    resolveImport(
      from: Uri,
      environment: unknown,
      module: { leadingDots: number; nameParts: string[] },
    ): ImportResult;
  };
  ConfigOptions: new (root: Uri) => { findExecEnvironment(uri: Uri): unknown };
  Uri: { file(path: string, detector: object): Uri };
  NullConsole: new () => object;
  createServiceProvider(...services: object[]): { docStringService(): unknown };
  PythonVersion: { fromString(version: string): unknown };
  setLocaleOverride(locale: string): void;
  ParseNodeTypeMap: Record<string, number>;
  OperatorTypeMap: Record<string, number>;
  getChildNodes(node: Node): (Node | undefined)[];
  getFileInfo(node: Node): { fileUri: Uri; lines: unknown };
  getDunderAllInfo(module: Node<'Module'>): { names: string[] } | undefined;
  getScope(node: Node): { symbolTable: Symbols } | undefined;
  isCodeUnreachable(node: Node): boolean;
  getDocString(statements: Node[]): string | undefined;
  getParamListDetails(type: Type<'Function'>): {
    params: TypedParameter[];
    hasUnpackedTypedDict: boolean;
    paramSpec?: unknown;
  };
  convertOffsetToPosition(offset: number, lines: unknown): Spot;
  convertPositionToOffset(at: Spot, lines: unknown): number | undefined;
  HoverProvider: Provider<{ getHover(): { contents: Markup; range: Stretch } | null }>;
  CompletionProvider: Provider<{
    getCompletions(): { items: Completion[] } | null;
    resolveCompletionItem(item: Completion): void;
  }>;
  SignatureHelpProvider: Provider<{
    getSignatureHelp():
      | {
          signatures: {
            label: string;
            documentation?: Markup;
            parameters?: { label: string; documentation?: Markup }[];
            activeParameter?: number;
          }[];
          activeSignature?: number;
        }
      | undefined;
  }>;
  DefinitionProvider: Provider<{ getDefinitions(): { uri: Uri; range: Stretch }[] | undefined }>;
}

export const pyright = bundled as Pyright;
pyright.setLocaleOverride('en');

export const CASE_SENSITIVE = { isCaseSensitive: () => true };
export const NEVER_CANCELLED = {
  isCancellationRequested: false,
  onCancellationRequested: () => ({ dispose() {} }),
};

export const uriOf = (path: string) => pyright.Uri.file(path, CASE_SENSITIVE);
