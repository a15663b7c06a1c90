import { relative } from 'pathe';
import { readText } from '../../../../packages/file-view.ts';
import { isAsset, withoutQuery } from '../../../../symbols/setting/specifiers.ts';
import { WORKSPACE_FOLDER } from '../../job.ts';
import { files } from '../disk.ts';
import { resolve } from '../modules/resolve.ts';

const STYLES = /\.(s?css|less)$/;
const IMPORT_RULE = /@import\s+(?:url\(\s*)?['"]([^'"]+)['"][^;]*;/g;
/** Strings, addresses and comments are matched too, so that a dot in one of them is passed over. */
const CLASS_NAME = /:global\([^)]*\)|url\([^)]*\)|"[^"]*"|'[^']*'|\/\*[^]*?\*\/|\.(-?[a-z_][\w-]*)/gi;

let sheets = 0;

function addStyles(css: string) {
  // A test that has no page imports style sheets all the same.
  if (typeof document === 'undefined' || !css) return;
  document.head.append(Object.assign(document.createElement('style'), { textContent: css }));
}

/** A style sheet with those that it imports written into it. One that is on the network is left out. */
function stylesAt(path: string, seen = new Set<string>()): string {
  if (seen.has(path)) return '';
  seen.add(path);
  return (readText(files, path) ?? '').replace(IMPORT_RULE, (_rule, specifier: string) => {
    try {
      const imported = resolve(specifier, path, 'import');
      return STYLES.test(imported) ? stylesAt(imported, seen) : '';
    } catch {
      return '';
    }
  });
}

/** Gives the classes of a CSS module names of their own. A sheet that was not given answers to any name. */
function scopedStyles(css: string) {
  const suffix = `_${++sheets}`;
  const classes: Record<string, string> = {};
  addStyles(
    css.replace(CLASS_NAME, (whole, name?: string) =>
      name ? `.${(classes[name] = name + suffix)}` : whole.replace(/^:global\((.*)\)$/, '$1'),
    ),
  );
  const nameOf = (name: string | symbol) =>
    typeof name === 'string' && name !== '__esModule' ? name : undefined;
  return css ? classes : new Proxy(classes, { get: (_classes, name) => nameOf(name) });
}

function addressOf(path: string) {
  const picture = path.endsWith('.svg') && readText(files, path);
  return picture
    ? `data:image/svg+xml,${encodeURIComponent(picture)}`
    : `/${relative(WORKSPACE_FOLDER, path)}`;
}

function valueOfAsset(id: string) {
  const path = withoutQuery(id);
  if (/\?(raw|inline)$/.test(id)) return readText(files, path) ?? '';
  if (id !== path || !STYLES.test(path)) return addressOf(path);
  if (/\.module\.\w+$/.test(path)) return scopedStyles(stylesAt(path));
  addStyles(stylesAt(path));
  return {};
}

/** What importing a style sheet, an image or a file's text gives. */
export const assetAt = (id: string) => (isAsset(id) ? { load: () => valueOfAsset(id) } : undefined);
