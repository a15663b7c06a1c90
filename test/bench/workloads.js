/** By spec: a snippet, a symbol to describe, and what else a local project would have to install. */
export const WORKLOADS = {
  'zod@4.1.5': {
    symbol: 'object',
    code: `import { z } from 'zod';\nconsole.log(z.object({ a: z.number() }).parse({ a: 1 }));`,
  },
  'date-fns@4.1.0': {
    symbol: 'addDays',
    code: `import { differenceInDays } from 'date-fns';\nconsole.log(differenceInDays('2024-03-01', '2024-01-01'));`,
  },
  'rxjs@7.8.2': {
    symbol: 'map',
    code: `import { map, of } from 'rxjs';\nof(1).pipe(map((n) => n + 1)).subscribe(console.log);`,
  },
  'drizzle-orm@0.44.5': {
    symbol: 'eq',
    code: `import { getTableName } from 'drizzle-orm';\nimport { pgTable, text } from 'drizzle-orm/pg-core';\nconsole.log(getTableName(pgTable('users', { name: text() })));`,
  },
  'openai@5.19.1': {
    symbol: 'OpenAI',
    code: `import OpenAI from 'openai';\nconsole.log(new OpenAI({ apiKey: 'none' }).maxRetries);`,
  },
  'effect@3.17.13': {
    symbol: 'pipe',
    code: `import { Effect } from 'effect';\nconsole.log(Effect.runSync(Effect.succeed(1)));`,
  },
  '@aws-sdk/client-s3@3.883.0': {
    symbol: 'S3Client',
    code: `import { GetObjectCommand } from '@aws-sdk/client-s3';\nconsole.log(new GetObjectCommand({ Bucket: 'a', Key: 'b' }).input);`,
  },
  'lodash@4.17.21': {
    symbol: 'chunk',
    also: ['@types/lodash@4.17'],
    code: `import _ from 'lodash';\nconsole.log(_.chunk([1, 2, 3], 2));`,
  },
};

/** Packages that no tuning was done on, to see whether a gain holds. */
export const OTHER_WORKLOADS = {
  'valibot@1.1.0': {
    symbol: 'object',
    code: `import * as v from 'valibot';\nconsole.log(v.parse(v.object({ a: v.number() }), { a: 1 }));`,
  },
  'hono@4.9.6': {
    symbol: 'Hono',
    code: `import { Hono } from 'hono';\nconst app = new Hono().get('/', (c) => c.text('tea'));\nconsole.log((await app.request('/')).status);`,
  },
  'yaml@2.8.1': { symbol: 'parse', code: `import { parse } from 'yaml';\nconsole.log(parse('a: 1'));` },
  'kysely@0.28.5': {
    symbol: 'sql',
    code: `import { sql } from 'kysely';\nconsole.log(sql.ref('name').toOperationNode().kind);`,
  },
  'express@5.1.0': {
    symbol: 'Router',
    also: ['@types/express@5'],
    code: `import express from 'express';\nconsole.log(express().set('title', 'tea').get('title'));`,
  },
};

export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

export const times = (count, make) => Array.from({ length: count }, (_item, at) => make(at));

/** A tree in which each package needs three more. */
export const tree = (size) =>
  times(size, (at) => ({
    name: `tree-${size}-${at}`,
    version: '1.0.0',
    dependencies: Object.fromEntries(
      [1, 2, 3]
        .map((step) => at * 3 + step)
        .filter((child) => child < size)
        .map((child) => [`tree-${size}-${child}`, '^1']),
    ),
  }));
