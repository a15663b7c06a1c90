import { z } from 'zod';

/** Fifteen years of publishing left every field in some odd shape; npm ignores those, and so do we. */
export const lenient = <T extends z.ZodType>(schema: T) => schema.optional().catch(undefined);
const strings = lenient(z.record(z.string(), z.string()));
const list = lenient(z.array(z.string()));

/** The fields that a registry manifest and a lockfile entry have in common. */
export const sharedFields = z.object({
  version: z.string(),
  deprecated: lenient(z.string()),
  hasInstallScript: lenient(z.boolean()),
  dependencies: strings,
  optionalDependencies: strings,
  peerDependencies: strings,
  peerDependenciesMeta: lenient(z.record(z.string(), z.object({ optional: z.boolean().optional() }))),
  bin: strings,
  engines: strings,
  os: list,
  cpu: list,
});

export const manifestSchema = sharedFields.extend({
  name: z.string(),
  integrity: z.string(),
  tarball: z.string().optional(),
});
export type Manifest = z.infer<typeof manifestSchema>;

const ranges = z.record(z.string(), z.string()).optional();

/** What a project's own package.json asks for. */
export const projectManifest = z.object({
  name: z.string().optional(),
  dependencies: ranges,
  devDependencies: ranges,
});

const hexToBase64 = (hex: string) =>
  btoa(hex.replace(/../g, (byte) => String.fromCharCode(parseInt(byte, 16))));

export const publishedManifest = sharedFields
  .extend({
    name: z.string(),
    bin: lenient(z.union([z.string(), z.record(z.string(), z.string())])),
    scripts: strings,
    bundleDependencies: list,
    bundledDependencies: list,
    dist: z.object({ tarball: z.string(), integrity: lenient(z.string()), shasum: lenient(z.string()) }),
  })
  .transform(({ dist, scripts, bin, bundleDependencies, bundledDependencies, ...fields }): Manifest => {
    // Bundled dependencies arrive inside the tarball, and the registry lists optional ones twice.
    const elsewhere = [
      ...(bundleDependencies ?? bundledDependencies ?? []),
      ...Object.keys(fields.optionalDependencies ?? {}),
    ];
    const dependencies = Object.entries(fields.dependencies ?? {}).filter(
      ([name]) => !elsewhere.includes(name),
    );
    const installScript = scripts?.preinstall ?? scripts?.install ?? scripts?.postinstall;
    return {
      ...fields,
      dependencies: dependencies.length ? Object.fromEntries(dependencies) : undefined,
      bin: typeof bin === 'string' ? { [fields.name.replace(/^.*\//, '')]: bin } : bin,
      hasInstallScript: fields.hasInstallScript || installScript !== undefined || undefined,
      integrity: dist.integrity ?? (dist.shasum ? `sha1-${hexToBase64(dist.shasum)}` : ''),
      tarball: dist.tarball,
    };
  });

/** Versions stay unparsed until one is chosen: a packument can hold thousands. */
export const packumentSchema = z.object({
  name: lenient(z.string()),
  description: lenient(z.string()),
  'dist-tags': z.record(z.string(), z.string()).catch({}),
  versions: z.record(z.string(), z.unknown()).catch({}),
  time: z.record(z.string(), z.unknown()).catch({}),
});
export type Packument = z.infer<typeof packumentSchema>;
