import url from 'unenv/node/url';

const hostOf = (domain: string) => URL.parse(`http://${domain}`)?.hostname ?? '';

export default {
  ...url,
  URLPattern: Reflect.get(globalThis, 'URLPattern') as unknown,
  domainToASCII: hostOf,
};
