import crypto from 'node:crypto';
import { attempt } from './lib/attempt.mjs';

const message = Buffer.from('message');
const { publicKey, privateKey } = crypto.generateKeyPairSync('rsa', { modulusLength: 1024 });
const pss = { padding: crypto.constants.RSA_PKCS1_PSS_PADDING };

for (const type of ['pkcs1', 'pkcs8']) {
  const key = privateKey.export({ type, format: 'pem', cipher: 'aes-256-cbc', passphrase: 'secret' });
  await attempt(
    () => crypto.createPrivateKey({ key, passphrase: 'secret' }).equals(privateKey),
    () => crypto.createPrivateKey(key),
  );
}

const [alice, bob] = [1, 2].map(() => crypto.getDiffieHellman('modp14'));
const [fromAlice, fromBob] = [alice.generateKeys(), bob.generateKeys()];
const curve = crypto.createECDH('prime256v1');
curve.setPrivateKey(Buffer.alloc(32, 7));
const gcm = ['aes-128-gcm', Buffer.alloc(16), Buffer.alloc(12), { authTagLength: 12 }];
const cipher = crypto.createCipheriv(...gcm);
const sealed = Buffer.concat([cipher.update(message), cipher.final()]);

await attempt(
  () => alice.computeSecret(fromBob).equals(bob.computeSecret(fromAlice)),
  () => crypto.ECDH.convertKey(curve.getPublicKey(), 'prime256v1', null, 'hex', 'compressed'),
  () => crypto.publicDecrypt(publicKey, crypto.privateEncrypt(privateKey, message)).toString(),
  () => {
    const signature = crypto.sign('sha256', message, { key: privateKey, ...pss, saltLength: 20 });
    return crypto.verify('sha256', message, { key: publicKey, ...pss }, signature);
  },
  () => {
    const decipher = crypto.createDecipheriv(...gcm).setAuthTag(cipher.getAuthTag());
    return [cipher.getAuthTag(), decipher.update(sealed, null, 'utf8') + decipher.final('utf8')];
  },
  () => crypto.createHash('shake128', { outputLength: 5 }).update(message).digest('hex'),
  () => [crypto.checkPrimeSync(2n ** 61n - 1n), crypto.checkPrimeSync(2n ** 61n + 1n)],
);
