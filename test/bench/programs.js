// Programs on popular packages, by the packages that each needs. Real Node gives the expected output.
export const PROGRAMS = {
  'express@5.1.0': `
    import express from 'express';
    const app = express().use(express.json());
    app.post('/users/:id', (request, response) => response.status(201).cookie('a', '1').json({ ...request.params, ...request.body }));
    const server = app.listen(0, async () => {
      const base = 'http://localhost:' + server.address().port;
      const made = await fetch(base + '/users/7', { method: 'POST', headers: { 'content-type': 'application/json' }, body: '{"n":1}' });
      console.log(made.status, made.headers.get('etag'), made.headers.get('set-cookie'), await made.json(), (await fetch(base)).status);
      server.close();
    });`,
  'hono@4.9.6 @hono/node-server@1.19.1': `
    import { Hono } from 'hono'; import { serve } from '@hono/node-server';
    const app = new Hono().get('/hi/:name', (c) => c.text('hi ' + c.req.param('name'))).post('/echo', async (c) => c.json(await c.req.json()));
    const server = serve({ fetch: app.fetch, port: 0 }, async ({ port }) => {
      console.log(await (await fetch('http://127.0.0.1:' + port + '/hi/you')).text());
      console.log(await (await fetch('http://127.0.0.1:' + port + '/echo', { method: 'POST', body: '[1]' })).json());
      server.close();
    });`,
  'axios@1.11.0': `
    import axios from 'axios'; import http from 'node:http'; import zlib from 'node:zlib';
    const server = http.createServer((q, r) => q.url === '/gone' ? r.writeHead(410).end('no') : r.writeHead(200, { 'content-encoding': 'gzip' }).end(zlib.gzipSync(JSON.stringify({ url: q.url })))).listen(0);
    const api = axios.create({ baseURL: 'http://localhost:' + server.address().port });
    console.log((await api.get('/a', { params: { b: [1, 2] } })).data);
    await api.get('/gone').catch((error) => console.log(error.code, error.response.status));
    server.close();`,
  'supertest@7.1.4 express@4.21.2 compression@1.8.1': `
    import request from 'supertest'; import express from 'express'; import compression from 'compression';
    const app = express().use(compression({ threshold: 0 })).get('/', (q, r) => r.send('hello'));
    const answer = await request(app).get('/').set('accept-encoding', 'gzip').expect(200);
    console.log(answer.text, answer.headers['content-encoding']);`,
  'got@14.4.8': `
    import got from 'got'; import http from 'node:http';
    const server = http.createServer((q, r) => q.pipe(r)).listen(0);
    console.log(await got.post('http://127.0.0.1:' + server.address().port, { json: { a: 1 } }).json());
    server.close();`,
  'ky@1.10.0': `
    import ky from 'ky'; import http from 'node:http';
    let calls = 0;
    const server = http.createServer((q, r) => r.writeHead(++calls < 2 ? 503 : 200).end('{"calls":' + calls + '}')).listen(0);
    console.log(await ky('http://127.0.0.1:' + server.address().port).json());
    server.close();`,
  'undici@7.15.0': `
    import { request } from 'undici'; import http from 'node:http';
    const server = http.createServer((q, r) => r.end('pong')).listen(0);
    const { statusCode, body } = await request('http://127.0.0.1:' + server.address().port);
    console.log(statusCode, await body.text());
    server.close();`,
  'jsonwebtoken@9.0.2': `
    import jwt from 'jsonwebtoken'; import { generateKeyPairSync } from 'node:crypto';
    const token = jwt.sign({ sub: 1, iat: 1 }, 'secret');
    console.log(token, jwt.verify(token, 'secret'));
    try { jwt.verify(token, 'other'); } catch (error) { console.log(error.name, error.message); }
    const { publicKey, privateKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' });
    console.log(jwt.verify(jwt.sign({ iat: 1 }, privateKey, { algorithm: 'ES256' }), publicKey));`,
  'jose@6.1.0': `
    import { SignJWT, jwtVerify, generateKeyPair, exportJWK } from 'jose';
    const { publicKey, privateKey } = await generateKeyPair('RS256');
    const token = await new SignJWT({ a: 1 }).setProtectedHeader({ alg: 'RS256' }).sign(privateKey);
    console.log((await jwtVerify(token, publicKey)).payload, (await exportJWK(publicKey)).kty);`,
  'uuid@11.1.0': `
    import { v4, v5, v7, validate, version } from 'uuid';
    console.log(v5('touchstone', v5.DNS), validate(v4()), version(v7()));`,
  'lodash@4.17.21': `
    import _ from 'lodash';
    console.log(_.cloneDeep({ b: Buffer.from('a'), m: new Map([[1, new Date(0)]]) }), _.template('hi <%= a %>')({ a: 1 }));
    _.debounce(() => console.log('debounced'), 5)();`,
  'commander@14.0.0': `
    import { program } from 'commander';
    program.name('tool').option('-n, --count <n>', 'how many', Number, 1).argument('<file>');
    program.parse(['-n', '3', 'a.txt'], { from: 'user' });
    console.log(program.opts(), program.args, program.helpInformation());
    program.parse(['--nope'], { from: 'user' });`,
  'yargs@18.0.0': `
    import yargs from 'yargs';
    const cli = yargs(['--size', '3', 'go']).scriptName('x').option('size', { type: 'number', describe: 'How big' });
    console.log(cli.parse(), await cli.getHelp());`,
  'cheerio@1.1.2': `
    import * as cheerio from 'cheerio';
    const $ = cheerio.load('<ul><li class=a>1<li>2 &amp; 3</ul>');
    console.log($('li').map((i, e) => $(e).text()).get(), $.html());`,
  'jsdom@26.1.0': `
    import { JSDOM } from 'jsdom';
    const { document } = new JSDOM('<p>Hello <b>you</b></p>').window;
    document.querySelector('b').style.color = 'red';
    console.log(document.body.innerHTML);`,
  'react@19.1.1 react-dom@19.1.1': `
    import { createElement as h, useState } from 'react'; import { renderToString, renderToPipeableStream } from 'react-dom/server';
    const App = ({ name }) => h('p', { className: 'a' }, name, useState(1)[0]);
    console.log(renderToString(h(App, { name: '<x>' })));
    const { pipe } = renderToPipeableStream(h(App, { name: 'y' }), { onAllReady: () => pipe(process.stdout) });`,
  'svelte@5.38.7': `
    import { compile } from 'svelte/compiler';
    console.log(compile('<h1>{1 + 1}</h1>', { generate: 'server' }).js.code);`,
  'typescript@5.9.2': `
    import ts from 'typescript'; import fs from 'node:fs';
    fs.writeFileSync('a.ts', 'const a: string = 1;');
    const program = ts.createProgram(['a.ts'], { lib: ['lib.es5.d.ts'], types: [] });
    console.log(ts.getPreEmitDiagnostics(program).map((d) => d.messageText));`,
  'prettier@3.6.2': `
    import { format } from 'prettier';
    console.log(await format('const  a:number={b:1}', { parser: 'typescript' }));`,
  'eslint@9.35.0': `
    import { Linter } from 'eslint';
    console.log(new Linter().verify('var a = 1', { rules: { 'no-var': 2, semi: 1 } }).map((m) => m.message));`,
  'postcss@8.5.6 autoprefixer@10.4.21': `
    import postcss from 'postcss'; import autoprefixer from 'autoprefixer';
    console.log((await postcss([autoprefixer({ overrideBrowserslist: ['safari 12'] })]).process('a{user-select:none}', { from: undefined })).css);`,
  'sass@1.92.1': `
    import * as sass from 'sass';
    console.log(sass.compileString('$c: red; a { b { color: $c } }').css);`,
  'terser@5.44.0': `
    import { minify } from 'terser';
    console.log((await minify('function add(first, second) { return first + second } console.log(add(1, 2))', { toplevel: true })).code);`,
  'marked@16.2.1 sanitize-html@2.17.0': `
    import { marked } from 'marked'; import sanitize from 'sanitize-html';
    console.log(sanitize(marked.parse('# Hi\\n<script>x()</script>\\n\\n*there*')));`,
  'remark@15.0.1 remark-html@16.0.1': `
    import { remark } from 'remark'; import html from 'remark-html';
    console.log(String(await remark().use(html).process('- a\\n- **b**')));`,
  'graphql@16.11.0': `
    import { graphql, buildSchema } from 'graphql';
    console.log(await graphql({ schema: buildSchema('type Query { hi: String }'), source: '{ hi }', rootValue: { hi: () => 'there' } }));`,
  '@trpc/server@11.5.1': `
    import { initTRPC } from '@trpc/server';
    const t = initTRPC.create();
    const caller = t.createCallerFactory(t.router({ double: t.procedure.input(Number).query(({ input }) => input * 2) }))({});
    console.log(await caller.double(4));`,
  '@reduxjs/toolkit@2.9.0': `
    import { configureStore, createSlice } from '@reduxjs/toolkit';
    const slice = createSlice({ name: 'n', initialState: { n: 0 }, reducers: { up: (s) => void s.n++ } });
    const store = configureStore({ reducer: slice.reducer });
    store.dispatch(slice.actions.up()); console.log(store.getState());`,
  'mongoose@8.18.0': `
    import mongoose from 'mongoose';
    const Cat = mongoose.model('Cat', new mongoose.Schema({ name: { type: String, required: true }, age: Number }, { _id: false, autoCreate: false, autoIndex: false }));
    console.log(new Cat({ age: 'old' }).validateSync().message, new Cat({ name: 'Tom' }));`,
  'knex@3.1.0': `
    import knex from 'knex';
    console.log(knex({ client: 'pg' })('users').where({ id: 1 }).whereIn('a', [1, 2]).toSQL().toNative());`,
  'exceljs@4.4.0': `
    import ExcelJS from 'exceljs';
    const book = new ExcelJS.Workbook(); book.addWorksheet('a').addRow([1, 'two']);
    await book.xlsx.writeFile('a.xlsx');
    console.log((await new ExcelJS.Workbook().xlsx.readFile('a.xlsx')).getWorksheet('a').getRow(1).values);`,
  'tar@7.4.3': `
    import * as tar from 'tar'; import fs from 'node:fs';
    fs.mkdirSync('in'); fs.mkdirSync('out'); fs.writeFileSync('in/a.txt', 'hi');
    await tar.c({ gzip: true, file: 'a.tgz' }, ['in']); await tar.x({ file: 'a.tgz', cwd: 'out' });
    console.log(fs.readFileSync('out/in/a.txt', 'utf8'));`,
  'archiver@7.0.1 adm-zip@0.5.16': `
    import archiver from 'archiver'; import AdmZip from 'adm-zip'; import { buffer } from 'node:stream/consumers';
    const zip = archiver('zip').append('text '.repeat(9), { name: 'a.txt' }); zip.finalize();
    console.log(new AdmZip(await buffer(zip)).readAsText('a.txt'));`,
  'pngjs@7.0.0 qrcode@1.5.4': `
    import { PNG } from 'pngjs'; import QRCode from 'qrcode';
    const { width, data } = PNG.sync.read(await QRCode.toBuffer('hello'));
    console.log(width, data.length, data.subarray(0, 4));`,
  'pdf-lib@1.17.1': `
    import { PDFDocument } from 'pdf-lib';
    const pdf = await PDFDocument.create(); pdf.addPage([100, 50]).drawText('hi');
    console.log((await PDFDocument.load(await pdf.save())).getPage(0).getSize());`,
  'protobufjs@7.5.4': `
    import protobuf from 'protobufjs';
    const M = protobuf.parse('syntax = "proto3"; message M { string s = 1; int64 n = 2; }').root.lookupType('M');
    const bytes = M.encode({ s: 'é'.repeat(30), n: 5 }).finish();
    console.log(bytes, M.decode(bytes));`,
  'mathjs@14.7.0': `
    import { evaluate, derivative } from 'mathjs';
    console.log(String(evaluate('2 inch to cm')), evaluate('det([1, 2; 3, 4])'), String(derivative('x^3', 'x')));`,
  'sinon@21.0.0 chai@6.0.1': `
    import sinon from 'sinon'; import { expect } from 'chai';
    const clock = sinon.useFakeTimers(), spy = sinon.spy();
    setTimeout(spy, 1e6, 'a'); clock.tick(1e6); clock.restore();
    console.log(spy.args);
    try { expect({ a: [1] }).to.deep.equal({ a: [2] }); } catch (error) { console.log(error.message); }`,
  'nock@14.0.10': `
    import nock from 'nock';
    nock.disableNetConnect(); nock('https://api.test').get('/a').reply(200, { ok: 1 });
    console.log(await (await fetch('https://api.test/a')).json());`,
  'openai@5.19.1': `
    import OpenAI from 'openai';
    const chunk = (content) => 'data: ' + JSON.stringify({ choices: [{ delta: { content } }] }) + '\\n\\n';
    const client = new OpenAI({ apiKey: 'k', fetch: async () => new Response(chunk('a') + chunk('b') + 'data: [DONE]\\n\\n') });
    for await (const part of await client.chat.completions.create({ model: 'm', messages: [], stream: true })) console.log(part.choices[0].delta);`,
  'stripe@18.5.0': `
    import Stripe from 'stripe';
    const { webhooks } = new Stripe('sk_test'), payload = '{"id":"evt"}';
    console.log(webhooks.constructEvent(payload, webhooks.generateTestHeaderString({ payload, secret: 's' }), 's'));`,
  'globby@14.1.0 rimraf@6.0.1': `
    import { globby } from 'globby'; import { rimraf } from 'rimraf'; import fs from 'node:fs';
    fs.mkdirSync('a/b', { recursive: true }); for (const name of ['a/x.md', 'a/b/y.md', 'a/b/z.txt']) fs.writeFileSync(name, '');
    console.log((await globby(['a/**', '!**/*.txt'])).sort(), await rimraf('a'), fs.existsSync('a'));`,
  'chokidar@4.0.3': `
    import { watch } from 'chokidar'; import fs from 'node:fs';
    fs.mkdirSync('a');
    watch('a').on('ready', () => fs.writeFileSync('a/b.txt', '')).on('add', (path) => (console.log(path), process.exit()));`,
  'socket.io@4.8.1 socket.io-client@4.8.1': `
    import { Server } from 'socket.io'; import { io } from 'socket.io-client'; import http from 'node:http';
    const web = http.createServer().listen(0), server = new Server(web).on('connection', (s) => s.on('ping', (n, reply) => reply(n + 1)));
    const client = io('http://127.0.0.1:' + web.address().port, { transports: ['websocket'] });
    console.log(await client.emitWithAck('ping', 1));
    client.close(); server.close();`,
};
