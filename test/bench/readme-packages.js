// Popular packages whose README has examples, each with what a user would install beside it.

const alongWith = (others, names) => names.split(/\s+/).map((name) => [name, ...others]);

export const README_PACKAGES = [
  ...alongWith(
    [],
    `uuid commander yargs marked cheerio qs yaml picocolors lru-cache jsonwebtoken slugify pretty-ms camelcase
    query-string deepmerge fast-xml-parser xml2js superjson ts-pattern neverthrow yup superstruct p-map eventemitter3 mitt
    picomatch path-to-regexp magic-string acorn cron-parser bignumber.js mustache jsonc-parser sanitize-html turndown
    tinycolor2 diff graphql express axios chalk debug dotenv fs-extra glob minimatch semver ws winston ioredis mysql2
    mongodb openai @anthropic-ai/sdk stripe ky got node-fetch execa ora nanoid js-yaml markdown-it handlebars ejs
    decimal.js big.js validator ajv p-queue p-limit p-retry chokidar fast-glob globby micromatch archiver jszip fflate
    bcryptjs crypto-js js-cookie cookie koa fastify nock supertest undici node-cron cron dompurify htmlparser2 immutable
    i18next idb localforage classnames clsx color mime form-data tough-cookie nunjucks long protobufjs pako sax tar
    meow boxen cli-table3 yargs-parser minimist prompts conf keyv node-cache bottleneck async bluebird ms bytes
    json5 ini fraction.js rrule libphonenumber-js qrcode xstate reselect @octokit/core graphql-request`,
  ),
  ...alongWith(
    ['express'],
    'cors helmet morgan multer express-session compression body-parser cookie-parser http-proxy-middleware',
  ),
  ...alongWith(
    ['react', 'react-dom'],
    `zustand jotai valtio swr react-hook-form react-select react-dropzone react-markdown react-helmet-async react-modal
    react-error-boundary react-intersection-observer react-hotkeys-hook react-datepicker react-icons react-countup
    react-player react-webcam react-colorful react-number-format react-textarea-autosize react-loading-skeleton
    react-syntax-highlighter react-copy-to-clipboard qrcode.react use-debounce use-immer wouter cmdk next-themes
    styled-components downshift mobx-react-lite html-react-parser react-responsive react-swipeable @testing-library/react ink`,
  ),
  ...alongWith(
    ['vue'],
    'vue-chartjs vue-demi vue-draggable-plus qrcode.vue vue3-toastify vue-echarts @vueuse/core',
  ),
  ...alongWith(['svelte'], 'svelte-select svelte-dnd-action svelte-sonner'),
  ...alongWith([], 'preact @preact/signals-core htm solid-js @solidjs/router lit @lit/task nanostores'),
];
