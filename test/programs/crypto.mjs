import crypto from 'node:crypto';
import zlib from 'node:zlib';

const [key, iv] = [Buffer.alloc(32, 1), Buffer.alloc(12, 2)];
console.log(crypto.createHmac('sha256', 'key').update('data').digest('base64url'));
console.log(crypto.pbkdf2Sync('pass', 'salt', 10, 16, 'sha512'), crypto.scryptSync('pass', 'salt', 8));

const cipher = crypto.createCipheriv('aes-256-gcm', key, iv);
const sealed = Buffer.concat([cipher.update('secret'), cipher.final()]);
const decipher = crypto.createDecipheriv('aes-256-gcm', key, iv).setAuthTag(cipher.getAuthTag());
console.log(sealed, cipher.getAuthTag(), decipher.update(sealed, undefined, 'utf8') + decipher.final('utf8'));

const { publicKey, privateKey } = crypto.generateKeyPairSync('ed25519');
console.log(crypto.verify(null, sealed, publicKey, crypto.sign(null, sealed, privateKey)));
console.log(Buffer.from(await crypto.subtle.digest('SHA-1', sealed)), crypto.randomUUID().length);
console.log(String(zlib.brotliDecompressSync(zlib.brotliCompressSync('squeezed'))));
try {
  zlib.gunzipSync(Buffer.from('not gzip'));
} catch (error) {
  console.log(error.code, error.message);
}
