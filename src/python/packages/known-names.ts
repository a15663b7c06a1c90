/** What is known of names without asking an index. The build gathers it. */
export interface KnownNames {
  /** Distributions that many use. */
  popular: string[];
  /** By import name, the distribution that supplies it, where the two differ. */
  suppliers: Record<string, string>;
  /** The top-level modules of the standard library. */
  standard: string[];
}
