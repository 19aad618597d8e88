import { splitWordList, type Token } from './tokens';

// Tools that do the same job, so that choosing one may conflict with an earlier choice of another.
// The key names the job in the words people use for it; `a=b` makes b another name for a.
const FAMILIES: Record<string, string> = {
  'database db datastore storage persistence': `postgres=postgresql=pg=psql mysql mariadb sqlite=sqlite3 mongodb=mongo
    dynamodb=dynamo cassandra cockroachdb couchdb firestore oracle mssql neo4j duckdb clickhouse planetscale turso`,
  'cache caching': 'redis memcached valkey',
  'queue job messaging broker': 'kafka rabbitmq sqs nats bullmq celery sidekiq pulsar pg-boss temporal inngest',
  search: 'elasticsearch opensearch meilisearch typesense algolia solr',
  'orm query': 'prisma drizzle typeorm sequelize knex kysely mongoose sqlalchemy hibernate gorm sqlx diesel',
  'package dependency': 'npm pnpm yarn bun',
  'pip virtualenv': 'pip poetry uv pipenv conda pdm',
  'frontend ui framework': 'react=reactjs vue=vuejs=vue.js svelte angular solid=solidjs preact jquery htmx ember',
  'site framework': 'next.js=nextjs nuxt sveltekit remix astro gatsby hugo jekyll eleventy wordpress drupal joomla',
  'backend server api framework': `express fastify koa hono nestjs django flask fastapi rails sinatra laravel symfony
    spring gin axum actix phoenix`,
  'mobile app': 'flutter expo ionic xamarin capacitor swiftui uikit',
  desktop: 'electron tauri qt',
  'game engine': 'unity unreal godot bevy phaser monogame',
  language: 'typescript=ts javascript=js python rust go=golang java kotlin swift ruby php c# c++ elixir scala zig dart',
  'styling css style': 'tailwind=tailwindcss bootstrap sass=scss styled-components emotion bulma',
  'component library': 'mui chakra shadcn antd mantine radix vuetify',
  state: 'redux zustand mobx jotai recoil pinia vuex xstate riverpod bloc',
  'test testing unit runner': 'jest vitest mocha jasmine ava pytest unittest rspec minitest junit',
  'e2e browser end-to-end': 'playwright cypress selenium puppeteer',
  'bundler bundling build': 'webpack vite rollup esbuild parcel turbopack rspack',
  'jvm build': 'maven gradle bazel',
  monorepo: 'nx turborepo lerna',
  'lint linter linting': 'eslint biome oxlint tslint ruff flake8 pylint',
  'formatter formatting': 'prettier dprint black',
  'payment billing checkout': 'stripe paddle paypal braintree adyen lemonsqueezy chargebee mollie',
  'auth authentication login': 'auth0 clerk cognito keycloak okta nextauth lucia workos',
  'hosting host deploy deployment': 'vercel netlify heroku railway render fly.io=fly digitalocean hetzner cloudflare',
  cloud: 'aws gcp azure',
  'backend service': 'firebase supabase appwrite pocketbase convex',
  orchestration: 'kubernetes=k8s nomad ecs swarm',
  container: 'docker podman',
  'infrastructure infra iac': 'terraform pulumi cloudformation cdk ansible opentofu',
  'ci pipeline': 'jenkins circleci travis buildkite',
  'email mail': 'sendgrid mailgun postmark resend ses mailchimp',
  'monitoring observability error': 'datadog sentry grafana newrelic honeycomb rollbar bugsnag',
  analytics: 'posthog mixpanel amplitude plausible matomo',
  'api protocol': 'graphql rest grpc trpc soap',
  'realtime transport': 'websocket=websockets sse socket.io',
  'http client request': 'axios ky superagent httpx',
  date: 'moment=moment.js=momentjs dayjs=day.js date-fns luxon',
  utility: 'lodash underscore ramda',
  'validation schema': 'zod yup joi valibot ajv pydantic',
  'logging logger': 'pino winston bunyan loguru structlog',
  'chart charting': 'd3 chart.js=chartjs recharts plotly echarts highcharts',
  map: 'mapbox leaflet maplibre openlayers',
  'hashing password': 'bcrypt argon2=argon2id scrypt pbkdf2 md5',
  'config format': 'json yaml toml xml',
  'proxy web': 'nginx caddy traefik apache haproxy',
  dataframe: 'pandas polars spark',
  'ml training': 'pytorch tensorflow jax keras',
  'workflow scheduler orchestration': 'airflow dagster prefect luigi',
  warehouse: 'snowflake bigquery redshift databricks',
  'vector embedding': 'pinecone qdrant weaviate pgvector chroma milvus',
  cms: 'contentful sanity strapi directus',
  'indentation indent': 'tabs spaces',
  'naming case': 'camelcase snake_case kebab-case pascalcase',
  license: 'mit gpl agpl bsd',
};

// Also everyday words: they name a tool only with a capital letter, or right after a word such as "use".
const EVERYDAY_NAMES = new Set(
  splitWordList(`go rest express solid spring render fly black moment resend swift unity bootstrap emotion parcel ember spark
    oracle temporal remix sanity plausible tabs spaces swarm underscore mit gin`),
);
const WORDS_BEFORE_A_TOOL = new Set(
  splitWordList('use using with to not no never over of drop prefer choose pick and or than'),
);

export interface Technology {
  name: string;
  /** The job that it does, as words separated by spaces. */
  family: string;
}

let byName: Map<string, Technology> | undefined;

export function technologyAt(tokens: Token[], index: number): Technology | undefined {
  const token = tokens[index];
  const technology = token && technologyNamed(token.word);
  if (!technology || !EVERYDAY_NAMES.has(token.word)) return technology;
  const previous = tokens[index - 1]?.word;
  if (previous === undefined) return token.word !== 'go' && token.raw !== token.word ? technology : undefined;
  if (token.raw !== token.word && token.raw !== token.raw.toUpperCase()) return technology;
  const isVerb = ['go', 'render', 'resend', 'fly'].includes(token.word) && !['use', 'with', 'of'].includes(previous);
  return WORDS_BEFORE_A_TOOL.has(previous) && !isVerb ? technology : undefined;
}

export function technologyNamed(word: string): Technology | undefined {
  byName ??= indexByName();
  return byName.get(word);
}

export function isEverydayName(word: string): boolean {
  return EVERYDAY_NAMES.has(word);
}

/** Every name of every tool that passes the test. `isEveryday`: the name is also an ordinary word. */
export function technologyNames(test: (technology: Technology) => boolean): { name: string; isEveryday: boolean }[] {
  byName ??= indexByName();
  return [...byName].filter(([, tool]) => test(tool)).map(([name]) => ({ name, isEveryday: EVERYDAY_NAMES.has(name) }));
}

function indexByName(): Map<string, Technology> {
  const technologies = new Map<string, Technology>();
  for (const [family, members] of Object.entries(FAMILIES)) {
    for (const member of splitWordList(members)) {
      const names = member.split('=');
      const technology = { name: names[0] ?? member, family };
      for (const name of names) technologies.set(name, technology);
    }
  }
  return technologies;
}
